import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commitAll, configMap, DEPLOYMENT, kustard } from '../support/cli.js';
import { testFolder, writeTree } from '../support/host.js';

const PLAIN = { 'kustomization.yaml': 'resources: [web.yaml]\n', 'web.yaml': DEPLOYMENT };
const under = (folder: string, files: object) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const QUOTED_ENV = { 'kustomization.yaml': 'configMapGenerator: [{name: a, envs: [a.env]}]\n', 'a.env': 'A="b"\n' };

function diff(root: string, ...flags: string[]) {
  const { status, stdout } = kustard(['diff', '--format=json', ...flags], root);
  const report = JSON.parse(stdout);
  return { status, ...report, objects: report.kustomizations[0].objects };
}

describe('against kustomize', () => {
  test('quotes and key order are no difference', () => {
    const root = testFolder({ ...PLAIN, 'web.yaml': configMap('a', 'data: {z: "1", a: \'b\'}\n') });
    expect(kustard(['diff'], root)).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^No differences against kustard --compat\.\n.*kustomize itself was not run/),
      stderr: '',
    });
  });

  test('a generated object whose hash changed is one changed object', () => {
    expect(diff(testFolder(QUOTED_ENV))).toMatchObject({
      status: 1,
      summary: { changed: 1, added: 0, removed: 0 },
      objects: [
        {
          kind: 'ConfigMap',
          fixes: ['env-files'],
          fields: expect.arrayContaining([
            expect.objectContaining({ path: 'metadata.name' }),
            { path: 'data.A', before: '"b"', after: 'b', place: 'a.env:1', fixes: ['env-files'] },
          ]),
        },
      ],
    });
  });

  test('names the fix behind each change', () => {
    const root = testFolder({
      'web.yaml': `${DEPLOYMENT}date: 2024-01-02\nregion: \${REGION:=eu}\n`,
      'kustomization.yaml': `metadata: {annotations: {kustard/substitute: "true"}}
resources: [web.yaml]
configMapGenerator: [{name: a, literals: [a=b]}]
replacements:
  - source: {kind: ConfigMap, name: a}
    targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.env.0.value]}]
`,
    });
    expect(diff(root).objects[0].fields).toMatchObject([
      { path: 'spec.template.spec.containers[name=web].env[name=COPY].value', before: 'a', fixes: ['name-tracking'] },
      { path: 'date', before: '2024-01-02T00:00:00Z', after: '2024-01-02', fixes: ['compat'] },
      { path: 'region', after: 'eu', fixes: ['substitute'] },
    ]);
  });

  test('an app that has switched a fix off has no difference', () => {
    expect(diff(testFolder(QUOTED_ENV), '--env-files=literal').status).toBe(0);
  });

  test('data that kustomize drops is a difference', () => {
    const root = testFolder({ ...QUOTED_ENV, 'a.env': `A=${'x'.repeat(70_000)}\n` });
    expect(diff(root)).toMatchObject({ status: 1, objects: [], kustomizations: [{ kept: [{ place: 'a.env:1' }] }] });
    expect(kustard(['diff'], root).stdout).toContain('! kept a.env:1: ');
  });

  test.each([[['nowhere']], [['--format=xml']], [['--from=main']], [['--recursive']]])('%j is trouble', (args) => {
    expect(kustard(['diff', ...args], testFolder())).toMatchObject({ status: 2, stdout: '' });
  });

  test('colour comes only on request when the output is no terminal', () => {
    const root = testFolder(QUOTED_ENV);
    expect(kustard(['diff'], root).stdout).not.toContain('\x1b');
    expect(kustard(['diff', '--color=always'], root).stdout).toContain('\x1b[32m+');
  });
});

describe('--recursive', () => {
  test('covers all but components, and goes on after a failure', () => {
    const root = testFolder({
      ...under('a', PLAIN),
      ...under('a/deep', QUOTED_ENV),
      ...under('node_modules/x', PLAIN),
      'broken/kustomization.yaml': 'resources: [gone.yaml]\n',
      'part/kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n',
    });
    expect(diff(root, '--recursive')).toMatchObject({
      status: 2,
      kustomizations: [
        { path: 'a', status: 'equal' },
        { path: 'a/deep', status: 'different' },
        { path: 'broken', status: 'failed', error: expect.stringMatching(/^broken\/kustomization.yaml:1: /) },
      ],
    });
    expect(kustard(['diff', '--recursive', 'a'], root)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('2 kustomizations against kustard --compat: 1 equal, 1 different'),
    });
  });
});

describe('--from', () => {
  function repository() {
    const root = testFolder({
      ...under('base', PLAIN),
      ...under('old', QUOTED_ENV),
      'app/kustomization.yaml': 'resources: [../base]\n',
    });
    commitAll(root);
    return root;
  }

  test('sees a change in a base, from any folder', () => {
    const root = repository();
    expect(diff(root, 'app', '--from=HEAD').status).toBe(0);
    writeTree(root, { 'base/web.yaml': DEPLOYMENT.replace('replicas: 1', 'replicas: 2') });
    expect(diff(join(root, 'app'), '--from=HEAD')).toMatchObject({
      status: 1,
      objects: [{ name: 'web', fields: [{ path: 'spec.replicas', before: 1, after: 2, place: '../base/web.yaml:6' }] }],
    });
  });

  test('sees apps that came and went', () => {
    const root = repository();
    rmSync(join(root, 'old'), { recursive: true });
    writeTree(root, under('new', PLAIN));
    expect(diff(root, '--from=HEAD', '--recursive').kustomizations).toMatchObject([
      { path: 'app', status: 'equal' },
      { path: 'base', status: 'equal' },
      { path: 'new', objects: [{ change: 'added', object: { kind: 'Deployment' } }] },
      { path: 'old', objects: [{ change: 'removed' }] },
    ]);
    expect(diff(root, 'old', '--from=HEAD').summary.removed).toBe(1);
    expect(kustard(['diff', 'never', '--from=HEAD'], root).status).toBe(2);
  });
});

test('many folders are spread over threads, and come back whole and in order', { timeout: 120_000 }, () => {
  const names = Array.from({ length: 320 }, (_, n) => `apps/${1000 + n}`);
  const root = testFolder({
    ...under('base', PLAIN),
    ...Object.fromEntries(names.map((name) => [`${name}/kustomization.yaml`, 'resources: [../../base]\n'])),
  });
  commitAll(root);
  writeTree(root, { 'base/web.yaml': `${DEPLOYMENT}big: 12345678901234567891\n` });
  const { stdout } = kustard(['diff', 'apps', '--recursive', '--from=HEAD', '--format=json'], root);
  expect(JSON.parse(stdout).kustomizations.map(({ path }) => path)).toEqual(names);
  expect(stdout.match(/"after": 12345678901234567891\n/g)).toHaveLength(names.length);
});
