import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Metrics } from '../../src/server/requests/metrics.js';
import { DRAIN_SECONDS } from '../../src/server/server.js';
import { parseSetting } from '../../src/settings/parse.js';
import { APP_SETTINGS, OPERATOR_SETTINGS, variableName } from '../../src/settings/table.js';
import { helm, noHelm, renderChart, repoServerValues } from './chart.js';
import { find, readYaml } from './manifests.js';

const SETTINGS = { ...APP_SETTINGS, ...OPERATOR_SETTINGS };
const EVERYTHING = {
  metrics: { podMonitor: { enabled: true }, alerts: { enabled: true }, networkPolicy: { enabled: true } },
  preview: { enabled: true, token: 'letmein' },
};

const variables = (settings) => find(renderChart({ settings }), 'ConfigMap', 'kustard-settings').data;
const names = (objects) => objects.map((object) => `${object.kind}/${object.metadata.name}`).sort();
const stockPlugin = (values) => {
  const objects = renderChart({ ...values, sidecar: { mode: 'stock' } });
  return parse(find(objects, 'ConfigMap', 'kustard-plugin').data['plugin.yaml']);
};

test('the values schema follows the settings table (npm run generate:chart)', () => {
  const schema = execFileSync('node', ['--import', 'tsx', 'src/tools/chart-schema.ts'], { encoding: 'utf8' });
  expect(readYaml('charts/kustard/values.schema.json')).toEqual(JSON.parse(schema));
});

test("the chart has the package's version", () => {
  const { version } = readYaml('package.json');
  expect(readYaml('charts/kustard/Chart.yaml')).toMatchObject({ version, appVersion: version });
});

describe.skipIf(noHelm)('the chart', () => {
  test.each([{}, EVERYTHING, { sidecar: { mode: 'stock' } }])('lints strictly with %j', (values) => {
    expect(helm(['lint', '--strict', 'charts/kustard'], values)).toContain('0 chart(s) failed');
  });

  test('installs only what is asked for', () => {
    expect(names(renderChart())).toEqual(['ConfigMap/kustard-settings']);
    expect(names(renderChart(EVERYTHING))).toEqual([
      'ConfigMap/kustard-settings',
      'Deployment/kustard-preview',
      'NetworkPolicy/kustard-metrics',
      'PodMonitor/kustard',
      'PodMonitor/kustard-preview',
      'PrometheusRule/kustard',
      'Secret/kustard-preview',
      'Service/kustard-preview',
    ]);
    expect(renderChart({ ...EVERYTHING, output: 'argo-cd-values' }).map(Object.keys)).toEqual([['repoServer']]);
  });

  test('passes every setting as a variable that kustard reads back the same', () => {
    const samples = { switch: true, text: 'a: "b" {{ c }}', list: ['github.com/acme/*', 'x'] };
    const sample = (setting) => setting.choices?.at(-1) ?? setting.items ?? samples[setting.type] ?? 3_000_000_000;
    const given = Object.fromEntries(Object.entries(SETTINGS).map(([name, setting]) => [name, sample(setting)]));
    Object.assign(given, { 'http-host': '::', 'cache-dir': '/var/cache', 'sops-keys': '/keys' });
    const data = variables(given);
    for (const [name, setting] of Object.entries(SETTINGS)) {
      expect(parseSetting(setting, data[variableName(name)], name), name).toEqual(given[name]);
    }
  });

  test('keeps false, zero and sizes', () => {
    expect(variables({ remotes: false, workers: 0, 'max-file-size': '64Mi' })).toEqual({
      KUSTARD_REMOTES: 'false',
      KUSTARD_WORKERS: '0',
      KUSTARD_MAX_FILE_SIZE: '64Mi',
    });
  });

  test.each([
    [{ settings: { 'enable-hlem': true } }, 'enable-hlem'],
    [{ settings: { discovery: false } }, 'discovery'],
    [{ settings: { 'max-file-size': '64MB' } }, 'max-file-size'],
    [{ settings: { 'allowed-remotes': ['a,b'] } }, 'allowed-remotes'],
    [{ settings: { repair: ['al'] } }, 'repair'],
    [{ settings: { 'http-host': '127.0.0.1' } }, 'http-host'],
    [{ settings: { 'cache-dir': '/tmp' } }, 'cache-dir'],
    [{ settings: { 'plugin-sockets': false } }, 'plugin-sockets'],
    [{ settings: { 'sops-keys': 'keys' } }, 'sops-keys'],
    [{ sopsKeys: { '../a': 'keys' } }, '../a'],
    [{ sidecar: { mode: 'daemon' } }, 'mode'],
    [{ inPlace: { mode: true } }, 'mode'],
    [{ output: 'patch', sidecar: { mode: 'none' } }, 'gains nothing'],
    [{ preview: { enabled: true } }, 'needs one token'],
    [{ preview: { enabled: true, token: 'a', existingSecret: 'b' } }, 'needs one token'],
    [{ sidecar: { mode: 'stock' }, metrics: { alerts: { enabled: true } } }, 'no metrics'],
  ])('refuses %j', (values, cause) => {
    expect(() => renderChart(values)).toThrow(cause);
  });

  test("gives the stock server the repository's plugin.yaml", () => {
    const plugin = readYaml('plugin.yaml');
    for (const discovery of ['auto', 'requested', 'all']) {
      expect(stockPlugin({ settings: { discovery } })).toEqual(plugin);
    }
    expect(stockPlugin({ settings: { discovery: 'off' } }).spec).toEqual({ ...plugin.spec, discover: undefined });
    expect(stockPlugin({ settings: { 'git-credentials': true } }).spec.provideGitCreds).toBe(true);
  });

  test('gives marked discovery a stock server of its own, so that a named app needs no mark', () => {
    const values = { sidecar: { mode: 'stock' }, settings: { discovery: 'marked' } };
    const { spec } = readYaml('plugin.yaml');
    const discovering = parse(find(renderChart(values), 'ConfigMap', 'kustard-discovery-plugin').data['plugin.yaml']);
    expect(stockPlugin(values).spec).toEqual({ ...spec, discover: undefined });
    expect(discovering).toMatchObject({ metadata: { name: 'kustard-discovery' }, spec });

    const { extraContainers, volumes } = repoServerValues(values);
    const mountedAt = (path) => extraContainers.map((it) => it.volumeMounts.find((at) => at.mountPath === path).name);
    expect(mountedAt('/home/argocd/cmp-server/config')).toEqual(['kustard-plugin', 'kustard-discovery-plugin']);
    // A stock server empties its work folder when it starts.
    expect(mountedAt('/tmp')).toEqual(['kustard-tmp', 'kustard-discovery-tmp']);
    expect(volumes).toContainEqual({
      name: 'kustard-discovery-plugin',
      configMap: { name: 'kustard-discovery-plugin' },
    });
    expect(extraContainers[1].readinessProbe.exec.command.at(-1)).toMatch(/\/kustard-discovery\.sock$/);
  });

  test('starts the stock server with that file, and probes its socket', () => {
    const { extraContainers, volumes } = repoServerValues({ sidecar: { mode: 'stock' } });
    const [sidecar] = extraContainers;
    expect(sidecar.command.at(-1)).toBe('/var/run/argocd/argocd-cmp-server');
    expect(sidecar.readinessProbe.exec.command.at(-1)).toBe('/home/argocd/cmp-server/plugins/kustard.sock');
    expect(sidecar.volumeMounts).toContainEqual({
      name: 'kustard-plugin',
      mountPath: '/home/argocd/cmp-server/config',
    });
    expect(volumes).toContainEqual({ name: 'kustard-plugin', configMap: { name: 'kustard-plugin' } });
  });

  test('moves the port and the cache volume with their settings', () => {
    const settings = { 'http-port': 9000, 'cache-dir': '/cache' };
    const [sidecar] = repoServerValues({ settings }).extraContainers;
    expect(sidecar.ports).toEqual([{ name: 'kustard-http', containerPort: 9000 }]);
    expect(sidecar.volumeMounts).toContainEqual({ name: 'kustard-cache', mountPath: '/cache' });
    const policy = find(renderChart({ ...EVERYTHING, settings }), 'NetworkPolicy', 'kustard-metrics');
    expect(policy.spec.ingress[0].ports).toEqual([{ port: 9000 }]);
  });

  test('makes a sidecar with settings wait for them, and restart when they change', () => {
    const narrow = repoServerValues({ settings: { remotes: false } });
    expect(narrow.extraContainers[0].envFrom).toEqual([{ configMapRef: { name: 'kustard-settings' } }]);
    expect(narrow.podAnnotations).not.toEqual(repoServerValues().podAnnotations);
  });

  test('alerts only on series that the server has', async () => {
    const served = new Metrics(() => ({ queued: 0, busy: 0, fetching: 0 }));
    served.duration.observe({ method: 'generate' }, 1);
    const page = await served.registry.metrics();
    const rules = JSON.stringify(find(renderChart(EVERYTHING), 'PrometheusRule', 'kustard').spec);
    const used = rules.replaceAll('\\"', '"').match(/kustard_\w+|result="\w+"/g);
    expect(used).toContain('result="refused"');
    for (const text of used) expect(page).toContain(text);
  });

  test('takes the values of 0.1.0, which `helm upgrade --reuse-values` passes without the new defaults', () => {
    expect(repoServerValues({ smallUploads: null, sopsKeys: null, inPlace: null })).toEqual(repoServerValues());
  });

  test("pauses, drains and closes within Kubernetes' grace period of 30 s", () => {
    const [, pause] = repoServerValues().extraContainers[0].lifecycle.preStop.exec.command;
    expect(Number(pause) + DRAIN_SECONDS + 3).toBeLessThanOrEqual(30);
  });

  test('pins the image by digest', () => {
    const digest = `sha256:${'a'.repeat(64)}`;
    const [sidecar] = repoServerValues({ image: { repository: 'r.example/k', tag: '1', digest } }).extraContainers;
    expect(sidecar.image).toBe(`r.example/k@${digest}`);
  });

  test('runs previews without sockets, with the token from a Secret', () => {
    const objects = renderChart(EVERYTHING);
    const deployment = find(objects, 'Deployment', 'kustard-preview');
    const { env } = deployment.spec.template.spec.containers[0];
    expect(env).toContainEqual({ name: 'KUSTARD_PLUGIN_SOCKETS', value: 'false' });
    expect(env.at(-1).valueFrom).toEqual({ secretKeyRef: { name: 'kustard-preview', key: 'token' } });
    expect(atob(find(objects, 'Secret', 'kustard-preview').data.token)).toBe('letmein');
    expect(find(objects, 'Service', 'kustard-preview').spec.selector).toEqual(deployment.spec.template.metadata.labels);

    const own = renderChart({ preview: { enabled: true, existingSecret: 'mine' } });
    expect(names(own)).not.toContain('Secret/kustard-preview');
    const [container] = find(own, 'Deployment', 'kustard-preview').spec.template.spec.containers;
    expect(container.env.at(-1).valueFrom.secretKeyRef.name).toBe('mine');
  });

  test('keeps file modes under the stock server only when functions may run', () => {
    expect(stockPlugin({ settings: { 'enable-exec': true } }).spec.preserveFileMode).toBe(true);
    expect(stockPlugin({}).spec).not.toHaveProperty('preserveFileMode');
  });

  test('restarts the preview service when its token changes', () => {
    const pod = (token) =>
      find(renderChart({ preview: { enabled: true, token } }), 'Deployment', 'kustard-preview').spec.template;
    expect(pod('one')).not.toEqual(pod('two'));
  });
});
