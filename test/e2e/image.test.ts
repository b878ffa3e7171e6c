/**
 * Runs a built image with buildah, mounted as the chart mounts it. KUSTARD_IMAGE names it, and ARGOCD_IMAGE names
 * an image with argocd, git and kustomize and no Node, such as Argo CD's own.
 */
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { repoServerValues } from '../deploy/chart.js';
import { below, configMap } from '../support/apps.js';
import { repository } from '../support/git-server.js';
import { writeTree } from '../support/host.js';
import { freePorts, listens } from '../support/repo-server.js';
import { repoServerClient } from '../support/repo-server-client.js';
import { forgetfulRedis } from '../support/repo-server-redis.js';
import { eventually } from '../support/sidecar.js';
import { DATA_ONLY, KEY, ksops, secret } from '../support/sops.js';

const { KUSTARD_IMAGE, ARGOCD_IMAGE } = process.env;
if (!KUSTARD_IMAGE || !ARGOCD_IMAGE) console.warn('KUSTARD_IMAGE or ARGOCD_IMAGE is not set: the image is not tested');

const CHARTED = below('charted', {
  'kustomization.yaml': 'helmCharts: [{name: facts, releaseName: facts}]\n',
  'charts/facts/Chart.yaml': 'apiVersion: v2\nname: facts\nversion: 1.0.0\n',
  'charts/facts/values.yaml': '{}\n',
  'charts/facts/templates/map.yaml': configMap('facts', '"{{ .Capabilities.HelmVersion.Version }}"'),
});
const SETTINGS = { KUSTARD_ENABLE_HELM: 'true', KUSTARD_HELM_COMMAND: 'helm3' };
const sopsKeys = { shop: 'shop-keys' };
const NAMED = { plugin: { name: 'kustard' } };

/** With chroot isolation, buildah would follow the image's link /var/run on the host. */
const withoutLink = (path) => path.replace(/^\/var\/run\//, '/run/');
const buildah = (...args) => execFileSync('buildah', args, { encoding: 'utf8', stdio: 'pipe' }).trim();

/** A container without a PID namespace does not end with buildah. */
function withDescendants(pid) {
  const children = spawnSync('pgrep', ['--parent', pid], { encoding: 'utf8' }).stdout.match(/\d+/g) ?? [];
  return [...children.flatMap(withDescendants), pid];
}

describe.skipIf(!KUSTARD_IMAGE || !ARGOCD_IMAGE)('the image', { timeout: 180_000 }, () => {
  let [home, ours, argos] = [];
  const repoURL = 'file:///repo';

  function volume(name) {
    const folder = join(home, name);
    mkdirSync(folder, { recursive: true });
    chmodSync(folder, 0o777);
    return folder;
  }

  /** The arguments of `buildah run` for a container of the pod. Only its mounts are writable for its user. */
  function runArguments(image, { command, volumeMounts = [], env = [] }, variables = {}) {
    const given = env.filter(({ value }) => value).map(({ name, value }) => [name, value]);
    return [
      ...['run', '--user=999:999', '--network=host'],
      ...volumeMounts.map(
        ({ name, subPath = '', mountPath, readOnly }) =>
          `--volume=${join(volume(name), subPath)}:${withoutLink(mountPath)}:${readOnly ? 'ro' : 'rw'}`,
      ),
      ...Object.entries({ ...Object.fromEntries(given), ...variables }).map(
        ([name, value]) => `--env=${name}=${value}`,
      ),
      ...[image, '--', ...command],
    ];
  }

  async function start(args, isReady) {
    const child = spawn('buildah', args, { stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    child.stderr.on('data', (text) => {
      log += text;
    });
    const closed = once(child, 'close');
    onTestFinished(async () => {
      if (child.exitCode === null) spawnSync('kill', ['-KILL', ...withDescendants(`${child.pid}`)]);
      await closed;
    });
    await eventually(async () => child.exitCode !== null || (await isReady()), 'a container', 90_000);
    expect(child.exitCode, log).toBeNull();
  }

  async function startRepoServer({ volumeMounts = [], env }) {
    const redis = await forgetfulRedis();
    const [port, metricsPort] = await freePorts(2);
    const command = [
      ...['argocd', '--address=127.0.0.1', `--port=${port}`, '--disable-tls', '--client-ca-path='],
      ...['--metrics-address=127.0.0.1', `--metrics-port=${metricsPort}`, `--redis=127.0.0.1:${redis.address().port}`],
    ];
    const own = [
      { name: 'repo', mountPath: '/repo', readOnly: true },
      { name: `tmp-${port}`, mountPath: '/tmp' },
      { name: 'plugins', mountPath: '/home/argocd/cmp-server/plugins' },
    ];
    const variables = { ...SETTINGS, ARGOCD_BINARY_NAME: 'argocd-repo-server', ARGOCD_GPG_ENABLED: 'false' };
    await start(runArguments(argos, { command, env, volumeMounts: [...own, ...volumeMounts] }, variables), () =>
      listens(port),
    );
    const client = repoServerClient(port, [
      { name: 'kustard', path: '/kustard/bin/kustomize' },
      { name: 'native', path: '/usr/local/bin/kustomize' },
    ]);
    onTestFinished(() => {
      client.close();
      redis.close();
    });
    return async (path, rest) => {
      const [first] = (await client.generate({ repoURL, path, ...rest })).objects;
      return first.data ?? first.stringData;
    };
  }

  async function expectProgramsToRun(firstData, section) {
    expect((await firstData('charted', section)).key).toMatch(/^v3\./);
    expect(await firstData('encrypted', { ...section, project: 'shop' })).toEqual({ a: 'clear' });
    await expect(firstData('encrypted', { ...section, project: 'stranger' })).rejects.toThrow('stranger');
  }

  beforeAll(() => {
    home = mkdtempSync(join(tmpdir(), 'kustard-test-'));
    [ours, argos] = [KUSTARD_IMAGE, ARGOCD_IMAGE].map((image) => buildah('from', '--pull-never', image));
    cpSync('examples/shop', join(home, 'repo/shop'), { recursive: true });
    writeTree(join(home, 'repo/encrypted'), {
      ...ksops('files: [secret.yaml]'),
      'secret.yaml': secret('db', '{a: clear}'),
    });
    const encrypt = ['encrypt', '--age', KEY.recipient, ...DATA_ONLY, '--in-place', 'secret.yaml'];
    execFileSync('sops', encrypt, { cwd: join(home, 'repo/encrypted') });
    const keys = repoServerValues({ sopsKeys }).volumes.find((each) => each.secret);
    writeTree(volume(keys.name), { '..data/a.agekey': KEY.identity, 'a.agekey': { link: '..data/a.agekey' } });
    repository(join(home, 'repo'), CHARTED);
    execFileSync('chown', ['-R', '999:999', join(home, 'repo')]);
    // What Argo CD's own init container does.
    const copy = 'cp /usr/local/bin/argocd /var/run/argocd/argocd-cmp-server';
    const volumeMounts = [{ name: 'var-files', mountPath: '/var/run/argocd' }];
    buildah(...runArguments(argos, { command: ['sh', '-c', copy], volumeMounts }));
  }, 240_000);
  afterAll(() => {
    for (const container of [ours, argos]) if (container) buildah('rm', container);
    rmSync(home, { recursive: true, force: true });
  });

  test.each([
    ['helm version --short', /^v4\./],
    ['helm3 version --short', /^v3\./],
    ['sops --version --disable-version-check', /^sops 3\./],
    ['command -v connect-proxy', /connect-proxy$/],
  ])('runs %s', (line, expected) => {
    expect(buildah(...runArguments(ours, { command: ['sh', '-c', line] }))).toMatch(expected);
  });

  test.each(['serve', 'stock'])('serves a repo-server as its sidecar: %s', async (mode) => {
    const values = repoServerValues({ sidecar: { mode }, smallUploads: true, sopsKeys });
    const [sidecar] = values.extraContainers;
    const { Entrypoint } = JSON.parse(buildah('inspect', ours)).OCIv1.config;
    const socket = join(volume('plugins'), 'kustard.sock');
    rmSync(socket, { force: true });
    onTestFinished(() => rmSync(join(home, 'plugins'), { recursive: true }));
    cpSync('plugin.yaml', join(volume('kustard-plugin'), 'plugin.yaml'));
    const command = sidecar.command ?? [...Entrypoint, ...sidecar.args];
    const variables = { ...SETTINGS, KUSTARD_HTTP_HOST: '127.0.0.1', KUSTARD_HTTP_PORT: '0' };
    await start(runArguments(ours, { ...sidecar, command }, variables), () => existsSync(socket));

    const firstData = await startRepoServer(values);
    expect((await firstData('shop/overlays/production', NAMED)).GREETING).toBe('Welcome to the shop');
    await expectProgramsToRun(firstData, NAMED);
  });

  test("as an init container, puts kustard in kustomize's place in an image without Node", async () => {
    const values = repoServerValues({ sidecar: { mode: 'none' }, inPlace: { mode: 'all' }, sopsKeys });
    // A pod that restarts runs it again, on the same volume.
    for (let run = 0; run < 2; run++) buildah(...runArguments(ours, values.initContainers[0]));
    expect(buildah(...runArguments(argos, { command: ['sh', '-c', 'command -v node || echo none'] }))).toBe('none');

    const firstData = await startRepoServer(values);
    const greeting = async (kustomize) => (await firstData('shop/base/web', { kustomize })).GREETING;
    expect(await greeting({ version: 'kustard', namePrefix: 'a-' })).toBe('Welcome to the shop');
    expect(await greeting(undefined)).toBe('Welcome to the shop');
    expect(await greeting({ version: 'native' })).toBe('"Welcome to the shop"');
    await expectProgramsToRun(firstData, {});
  });
});
