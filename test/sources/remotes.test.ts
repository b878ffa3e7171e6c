import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { buildApp, kustomizeApp } from '../support/app-builds.js';
import { gitServer, repository } from '../support/git-server.js';
import { installed, refusal, testFolder } from '../support/host.js';
import { fileServer } from '../support/web-server.js';

const PLATFORM = {
  'base/kustomization.yaml': 'resources: [map.yaml]\n',
  'base/map.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shared}\n',
  'overlay/kustomization.yaml': 'resources: [../base]\nnameSuffix: -x\n',
  'part/kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nnamePrefix: p-\n',
  'escape/kustomization.yaml': 'resources: [../../other]\n',
};

const app = (kustomization: string) => testFolder({ 'app/kustomization.yaml': kustomization });

describe('a kustomization with remote entries', () => {
  it('takes bases, components, objects and patches from the network', async () => {
    const root = testFolder();
    repository(join(root, 'org/platform'), PLATFORM);
    const git = `${(await gitServer(root)).url}/org/platform`;
    const web = await fileServer({
      '/space.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata: {name: space}\n',
      '/patch.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shared}\ndata: {a: b}\n',
    });
    const entries = `resources: ["${git}/overlay", "${web.url}/space.yaml"]\ncomponents: ["${git}//part"]\npatches: [{path: "${web.url}/patch.yaml"}]`;
    expect((await buildApp(app(entries))).objects).toMatchObject([
      { metadata: { name: 'space' } },
      { metadata: { name: 'p-shared-x' }, data: { a: 'b' } },
    ]);
  });

  it('stays inside the checkout, and notices a cycle', async () => {
    const repo = repository(testFolder(), PLATFORM);
    const url = `file://${repo.folder}`;
    repo.commit({ 'loop/kustomization.yaml': `resources: ["${url}//loop"]` });
    const message = await refusal(buildApp(app(`resources: ["${url}//escape"]`)));
    expect(message).toContain(`${url}//escape/kustomization.yaml:1: ../../other is outside the repository`);
    expect(await refusal(buildApp(app(`resources: ["${url}//loop"]`)))).toContain('include one another');
  });

  it.skipIf(!installed('kustomize')).each(['//overlay', ''])(
    'has the origins that kustomize gives for the path %j',
    async (path) => {
      const repo = repository(testFolder(), { ...PLATFORM, 'kustomization.yaml': 'resources: [base]\n' });
      const url = `file://${repo.folder}`;
      const root = app(
        `buildMetadata: [originAnnotations, transformerAnnotations]\nresources: ["${url}${path}?ref=main"]`,
      );
      expect((await buildApp(root)).objects).toEqual(kustomizeApp(root));
    },
  );

  it('refuses to take a Git LFS pointer for data', async () => {
    const repo = repository(testFolder(), {
      'kustomization.yaml': 'configMapGenerator: [{name: c, files: [big.json]}]\n',
      'big.json': `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 12\n`,
    });
    expect(await refusal(buildApp(app(`resources: ["file://${repo.folder}"]`)))).toMatch(
      /kustomization.yaml:1: .*big.json is kept in Git LFS/,
    );
  });
});
