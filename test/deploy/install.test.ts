import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { installed } from '../support/host.js';
import { SMALL_UPLOADS } from '../support/repo-server.js';
import { KUSTARD } from '../support/sidecar.js';
import { install } from './argo-cd.js';
import { helm, noHelm, renderChart, repoServerValues } from './chart.js';
import { documents, find, readYaml } from './manifests.js';

const NO_SIDECAR = { sidecar: { mode: 'none' } };

/** Folders of examples/install, and the chart's values that give the same. */
const CHOICES = [
  [['sidecar'], {}],
  [['sidecar', 'small-uploads'], { smallUploads: true }],
  [['sidecar', 'in-place'], { inPlace: { mode: 'named' } }],
  [['sidecar', 'small-uploads', 'in-place', 'in-place-all'], { smallUploads: true, inPlace: { mode: 'all' } }],
];

const sorted = (list = []) => list.toSorted((a, b) => (a.mountPath ?? a.name).localeCompare(b.mountPath ?? b.name));

/** An installation without what each way of installing does its own way: the image's name, the hash, list order. */
function common({ objects, pod }) {
  const container = ({ image, envFrom, ...rest }) => ({
    ...rest,
    settings: envFrom?.[0].configMapRef.name.replace(/-\w{10}$/, ''),
    env: sorted(rest.env),
    volumeMounts: sorted(rest.volumeMounts),
  });
  return {
    volumes: sorted(pod.volumes),
    containers: [...sorted(pod.initContainers), ...pod.containers].map(container),
    configs: ['argocd-cm', 'argocd-cmd-params-cm'].map((name) => find(objects, 'ConfigMap', name).data),
  };
}

/** As Helm joins values files: maps merge, and a list replaces the one before. */
function joined(earlier, later) {
  if (earlier?.constructor !== Object) return later;
  return {
    ...earlier,
    ...Object.fromEntries(Object.entries(later).map(([key, it]) => [key, joined(earlier[key], it)])),
  };
}

describe.skipIf(noHelm)('the ready values', () => {
  const ready = (folder) => readYaml(`examples/install/${folder === 'sidecar' ? '' : folder}/argo-cd-values.yaml`);

  test.each(CHOICES)('%j are what the chart prints', (folders, values) => {
    const [printed] = renderChart({ ...values, output: 'argo-cd-values' });
    const { podAnnotations, ...repoServer } = printed.repoServer;
    for (const container of [...repoServer.extraContainers, ...(repoServer.initContainers ?? [])]) {
      container.image = expect.stringContaining('.Values.kustard');
    }
    expect(folders.map(ready).reduce(joined)).toEqual({ ...printed, repoServer });
  });

  test('turn discovery off through the key that the sidecar reads', () => {
    const { valueFrom } = repoServerValues().extraContainers[0].env.find(({ name }) => name === 'KUSTARD_DISCOVERY');
    const { name, key, optional } = valueFrom.configMapKeyRef;
    expect([name, optional]).toEqual(['argocd-cmd-params-cm', true]);
    expect(ready('no-discovery')).toEqual({ configs: { params: { [key]: 'off' } } });
  });

  test('for small uploads are the ones that the tests and the benchmark use', () => {
    const { configs, repoServer } = ready('small-uploads');
    const variable = (key) => `ARGOCD_REPO_SERVER_${key.replace('reposerver.', '').replaceAll('.', '_').toUpperCase()}`;
    expect(SMALL_UPLOADS).toEqual({
      ...Object.fromEntries(Object.entries(configs.params).map(([key, value]) => [variable(key), value])),
      ...Object.fromEntries(repoServer.env.map(({ name, value }) => [name, value])),
    });
  });
});

for (const [tool, command, absent] of [
  ['kustard', [process.execPath, KUSTARD], false],
  ['kustomize', ['kustomize'], !installed('kustomize')],
]) {
  describe.skipIf(absent)(`the components under ${tool}`, () => {
    test
      .skipIf(noHelm)
      .each([
        ...CHOICES,
        [['sidecar', 'git-credentials'], { settings: { 'git-credentials': true } }],
        [['sidecar', 'no-discovery'], { settings: { discovery: 'off' } }],
        [['in-place'], { ...NO_SIDECAR, inPlace: { mode: 'named' } }],
      ])("%j are the chart's patch", (components, values) => {
      const patch = helm(['template', 'kustard', 'charts/kustard'], { ...values, output: 'patch' });
      const fromComponents = install(command, { components });
      expect(common(fromComponents)).toEqual(common(install(command, { patches: [{ patch }] })));
      const settings = fromComponents.objects.find(({ metadata }) => metadata.name.startsWith('kustard-settings'));
      expect(settings?.data ?? {}).toEqual(renderChart(values)[0].data);
    });

    test('put the sidecar second, with a volume for each mount, and a /tmp of its own', () => {
      const { pod } = install(command, { components: ['sidecar', 'git-credentials', 'in-place', 'in-place-all'] });
      expect(pod.containers.map(({ name }) => name)).toEqual(['argocd-repo-server', 'kustard']);
      const [own, mounted] = pod.containers.map(({ volumeMounts }) => volumeMounts.map(({ name }) => name));
      expect(pod.volumes.map(({ name }) => name)).toEqual(expect.arrayContaining([...own, ...mounted]));
      expect(mounted).not.toContain('tmp');
    });

    test("take the image and the settings as the manual's kustomization gives them", () => {
      const [, example] = /```yaml\n(namespace: argocd\n.*?)```/s.exec(readFileSync('docs/install.md', 'utf8'));
      const { objects, pod } = install(command, documents(example)[0]);
      const { image, envFrom } = pod.containers[1];
      expect(image).toBe('registry.example/platform/kustard:0.1.0');
      expect(envFrom[0].configMapRef.name).toMatch(/^kustard-settings-\w{10}$/);
      expect(find(objects, 'ConfigMap', envFrom[0].configMapRef.name).data).toMatchObject({
        KUSTARD_ENABLE_HELM: 'true',
      });
    });
  });
}
