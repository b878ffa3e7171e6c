import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { installed, testFolder } from '../support/host.js';
import { noHelm, renderChart, repoServerValues } from './chart.js';
import { documents, find, readYaml } from './manifests.js';

/** What the sidecar relies on in Argo CD's own Deployment. */
const REPO_SERVER = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'argocd-repo-server' },
  spec: {
    template: {
      spec: {
        containers: [
          {
            name: 'argocd-repo-server',
            env: [{ name: 'REDIS_SERVER', value: 'argocd-redis' }],
            volumeMounts: [{ name: 'tmp', mountPath: '/tmp' }],
          },
        ],
        volumes: ['tmp', 'plugins', 'var-files', 'ssh-known-hosts'].map((name) => ({
          name,
          emptyDir: {},
        })),
      },
    },
  },
};

const KUSTARD = [process.execPath, 'dist/kustard.cjs'];

function install([program, ...args], kustomization) {
  const folder = testFolder();
  cpSync('examples/install', folder, { recursive: true });
  writeFileSync(join(folder, 'install.yaml'), stringify(REPO_SERVER));
  writeFileSync(join(folder, 'kustomization.yaml'), stringify({ resources: ['install.yaml'], ...kustomization }));
  const objects = documents(execFileSync(program, [...args, 'build', folder], { encoding: 'utf8' }));
  return { objects, pod: find(objects, 'Deployment', 'argocd-repo-server').spec.template.spec };
}

/** A pod without what each way of installing does its own way: the image's name, the ConfigMap's, list order. */
function common({ containers, volumes }) {
  const sorted = (list) => list.toSorted((a, b) => a.name.localeCompare(b.name));
  return {
    volumes: sorted(volumes),
    containers: containers.map(({ image, envFrom, ...container }) => ({
      ...container,
      env: sorted(container.env),
      volumeMounts: sorted(container.volumeMounts),
    })),
  };
}

test.skipIf(noHelm)("the ready values are the chart's sidecar", () => {
  const { podAnnotations, ...printed } = repoServerValues();
  const ready = readYaml('examples/install/argo-cd-values.yaml').repoServer;
  printed.extraContainers[0].image = expect.stringContaining('.Values.kustard');
  expect(ready).toEqual(printed);
});

for (const [tool, command, absent] of [
  ['kustard', KUSTARD, false],
  ['kustomize', ['kustomize'], !installed('kustomize')],
]) {
  describe.skipIf(absent)(`the component under ${tool}`, () => {
    test.skipIf(noHelm).each([
      [['sidecar'], {}],
      [['sidecar', 'git-credentials'], { 'git-credentials': true }],
    ])("%j is the chart's sidecar", (components, settings) => {
      const [patch] = renderChart({ output: 'patch', settings });
      const fromChart = install(command, { patches: [{ patch: stringify(patch) }] });
      const { objects, pod } = install(command, { components });
      expect(common(pod)).toEqual(common(fromChart.pod));
      const [chartSettings] = renderChart({ settings });
      expect(objects.find(({ kind }) => kind === 'ConfigMap').data ?? {}).toEqual(chartSettings.data);
    });

    test('comes second, has a volume for each mount, and a /tmp of its own', () => {
      const { pod } = install(command, { components: ['sidecar', 'git-credentials'] });
      expect(pod.containers.map(({ name }) => name)).toEqual(['argocd-repo-server', 'kustard']);
      const mounted = pod.containers[1].volumeMounts.map(({ name }) => name);
      expect(pod.volumes.map(({ name }) => name)).toEqual(expect.arrayContaining(mounted));
      expect(mounted).not.toContain('tmp');
    });

    test("takes the image and the settings as the manual's kustomization gives them", () => {
      const [, example] = /```yaml\n(namespace: argocd\n.*?)```/s.exec(readFileSync('docs/install.md', 'utf8'));
      const { objects, pod } = install(command, documents(example)[0]);
      const { image, envFrom } = pod.containers[1];
      expect(image).toBe('registry.example/platform/kustard:0.1.0');
      expect(envFrom[0].configMapRef.name).toMatch(/^kustard-settings-\w{10}$/);
      expect(find(objects, 'ConfigMap', envFrom[0].configMapRef.name).data).toEqual({ KUSTARD_ENABLE_HELM: 'true' });
    });
  });
}
