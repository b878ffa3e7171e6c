import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { below, bulkyArchive, configMap, MARK, namesOf, smallApp } from '../../support/apps.js';
import { archiveOf } from '../../support/archive.js';
import { installed } from '../../support/host.js';
import { PluginClient, streamOf } from '../../support/plugin-client.js';
import { eventually, startSidecar, testSidecar } from '../../support/sidecar.js';

let sidecar: Awaited<ReturnType<typeof startSidecar>>;
beforeAll(async () => {
  sidecar = await startSidecar({
    KUSTARD_MAX_ARCHIVE_SIZE: '4Mi',
    KUSTARD_MAX_UNPACKED_SIZE: '8Mi',
    KUSTARD_MAX_ENTRIES: '50',
    ARGOCD_GRPC_MAX_SIZE_MB: '1',
  });
});
afterAll(() => sidecar.stop());

describe('the named socket', () => {
  test('has no discovery, also for releases that always ask for a match', async () => {
    expect(await sidecar.named.check()).toEqual({ isDiscoveryConfigured: false, provideGitCreds: false });
    expect(await sidecar.named.match(smallApp('a', MARK))).toEqual({ isSupported: false, isDiscoveryEnabled: false });
  });

  test('serves Argo CD 2.8, which asks twice on a connection whose :authority is a path', async () => {
    const socket = join(sidecar.socketDir, 'kustard.sock');
    const client = new PluginClient(socket, socket);
    await client.match(smallApp());
    expect(namesOf(await client.generate(smallApp()))).toEqual(['one']);
    client.close();
  });

  test('renders an app below the root, with its parameters', async () => {
    const files = { ...below('base', smallApp()), 'apps/a/kustomization.yaml': 'resources: [../../base]\n' };
    const call = { path: 'apps/a', parameters: [{ name: 'namePrefix', string: 'é-' }] };
    expect(await sidecar.named.generate(files, call)).toEqual([
      { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'é-one' }, data: { key: 'v' } },
    ]);
  });

  test.each([1024, 100, 1_000_000])('takes an archive of several batches in chunks of %i', async (chunkSize) => {
    const archive = bulkyArchive(chunkSize === 100 ? 500_000 : 2_500_000);
    expect(namesOf(await sidecar.named.generate(archive, { chunkSize }))).toEqual(['bulky']);
  });

  test('escapes the characters that Argo CD, reading YAML, would take for line breaks or refuse', async () => {
    const value = '"a \\u2028 b \\u2029 c \\u0085 d \\u007f \\u009f \\ufeff \\uffff"';
    const [manifest] = await sidecar.named.manifests({ ...smallApp(), 'map.yaml': configMap('a', value) });
    expect(manifest).toContain(`"key":${value}`);
  });

  test('announces parameters', async () => {
    expect(await sidecar.named.parameters(smallApp('a', 'commonLabels: {team: x}\n'))).toContainEqual(
      expect.objectContaining({ name: 'commonLabels', collectionType: 'map', map: { team: 'x' } }),
    );
  });

  test("announces a build's warnings, and the parameters even if the build exhausts its worker", async () => {
    const { named } = await testSidecar({ KUSTARD_WORKER_MEMORY: '32Mi' });
    const [first] = await named.parameters(smallApp('a', 'images: [{name: absent, newTag: x}]\n'));
    expect(first).toMatchObject({ name: 'warnings', array: [expect.stringContaining('absent')] });
    const objects = Array.from({ length: 90_000 }, (_, index) => configMap(`m${index}`)).join('---\n');
    expect(await named.parameters({ ...smallApp('a', 'namePrefix: p-\n'), 'map.yaml': objects })).toContainEqual(
      expect.objectContaining({ name: 'namePrefix', string: 'p-' }),
    );
  });

  test('logs one line for a request, and counts it', async () => {
    const series = 'kustard_requests_total{method="generate",result="ok"}';
    const before = await sidecar.metric(series);
    const env = { ARGOCD_APP_NAME: 'logged\n"app"', ARGOCD_APP_REVISION: 'abc', ARGOCD_ENV_PASSWORD: 'hunter2' };
    await sidecar.named.generate(smallApp('a', 'images: [{name: absent, newTag: x}]\n'), { env });
    await eventually(() => sidecar.lines.some((line) => line.includes('logged')));
    expect(sidecar.log().filter(({ app }) => app === env.ARGOCD_APP_NAME)).toMatchObject([
      { revision: 'abc', result: 'ok', objects: 1, warnings: 1, durationMs: expect.any(Number) },
    ]);
    expect(sidecar.lines.join()).not.toContain('hunter2');
    expect(await sidecar.metric(series)).toBe(before + 1);
  });
});

describe('the discovery socket', () => {
  test('matches marked apps only, by default', async () => {
    const { discovery } = sidecar;
    expect((await discovery.check()).isDiscoveryConfigured).toBe(true);
    expect(await discovery.match(smallApp('a', MARK))).toEqual({ isSupported: true, isDiscoveryEnabled: true });
    expect(await discovery.match(smallApp(), { parameters: [] })).toEqual({
      isSupported: false,
      isDiscoveryEnabled: true,
    });
    expect(namesOf(await discovery.generate(smallApp()))).toEqual(['one']);
  });

  test('follows the settings', async () => {
    const other = await testSidecar({ KUSTARD_GIT_CREDENTIALS: 'true' }, { args: ['--discovery', 'requested'] });
    expect((await other.discovery.check()).provideGitCreds).toBe(true);
    expect((await other.discovery.match(smallApp(), { parameters: [] })).isSupported).toBe(true);
    expect((await other.discovery.match(smallApp())).isSupported).toBe(false);
  });
});

describe('bad input', () => {
  const good = archiveOf(smallApp());
  const large = bulkyArchive(2_500_000);
  const [header, ...chunks] = streamOf(good);
  const many = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`f${index}`, '']));
  const reading = (path, more = {}) => archiveOf({ 'kustomization.yaml': `resources: [${path}]\n`, ...more });
  const wordy = archiveOf({ ...smallApp(), 'map.yaml': configMap('big', 'x'.repeat(1_100_000)) });

  test.each([
    ['a wrong checksum', streamOf(good, { checksum: '00' }), 'DATA_LOSS', 'does not match its checksum'],
    ['a wrong checksum after many batches', streamOf(large, { checksum: '00' }), 'DATA_LOSS', 'checksum'],
    ['a cut stream', streamOf(large).slice(0, 1501), 'DATA_LOSS', `ended after 1536000 of ${large.length} bytes`],
    ['a lost chunk', streamOf(large).toSpliced(1, 1), 'DATA_LOSS', 'checksum'],
    ['no messages', [], 'INVALID_ARGUMENT', 'ended before its metadata'],
    ['chunks first', chunks, 'INVALID_ARGUMENT', 'one metadata message, and then file chunks'],
    ['metadata twice', [header, header, ...chunks], 'INVALID_ARGUMENT', 'one metadata message'],
    ['bytes that are no archive', streamOf(Buffer.from('text')), 'INVALID_ARGUMENT', 'the archive is damaged'],
    ['an entry outside', streamOf(archiveOf({ '../x': '' })), 'INVALID_ARGUMENT', '"../x" is outside'],
    ['an app path outside', streamOf(good, { path: '../x' }), 'INVALID_ARGUMENT', '"../x" is outside'],
    ['an absolute app path', streamOf(good, { path: '/' }), 'INVALID_ARGUMENT', '"/" is outside'],
    ['an absent app path', streamOf(good, { path: 'absent' }), 'INVALID_ARGUMENT', 'absent'],
    ['a base outside', streamOf(reading('../base')), 'INVALID_ARGUMENT', /^kustomization.yaml:1: .*outside/],
    ['a symlink outside', streamOf(reading('l', { l: { link: '../x' } })), 'INVALID_ARGUMENT', 'outside'],
    ['a file in .git', streamOf(reading('.git/a', { '.git/a': configMap('a') })), 'INVALID_ARGUMENT', '.git/a'],
    ['a long message', streamOf(reading('é'.repeat(40_000))), 'INVALID_ARGUMENT', /^kustomization.yaml:1/],
    ['a size over the limit', streamOf(good, { size: 2 ** 40 }), 'RESOURCE_EXHAUSTED', 'max-archive-size'],
    ['an understated size', streamOf(bulkyArchive(5e6), { size: 1 }), 'RESOURCE_EXHAUSTED', 'KUSTARD_MAX_ARCHIVE_SIZE'],
    ['too much unpacked', streamOf(archiveOf({ a: Buffer.alloc(9e6) })), 'RESOURCE_EXHAUSTED', 'max-unpacked-size'],
    ['too many entries', streamOf(archiveOf(many)), 'RESOURCE_EXHAUSTED', 'max-entries is 50'],
    ['a reply over the message limit', streamOf(wordy), 'RESOURCE_EXHAUSTED', 'ARGOCD_GRPC_MAX_SIZE_MB'],
  ])('%s is refused, and the server goes on', async (_, parts, status, text) => {
    const error = await sidecar.named.send('GenerateManifest', parts).catch((failure) => failure);
    expect(error.message).toMatch(text);
    expect(error.status).toBe(status);
    expect(namesOf(await sidecar.named.generate(good))).toEqual(['one']);
    expect(readdirSync(sidecar.tempDir)).toEqual([]);
    expect(await sidecar.metric('kustard_worker_restarts_total')).toBe(0);
  });

  test('a Secret that does not parse shows in neither the reply nor the log', async () => {
    const secret = 'apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  password: "hunter2\n';
    const env = { ARGOCD_APP_NAME: 'secretive' };
    const error = await sidecar.named.generate({ ...smallApp(), 'map.yaml': secret }, { env }).catch((it) => it);
    await eventually(() => sidecar.lines.join().includes('secretive'));
    expect(error.message).toMatch(/^map.yaml:\d/);
    expect(error.message + sidecar.lines.join()).not.toContain('hunter2');
  });
});

describe.skipIf(!installed('grpcurl'))('grpcurl', () => {
  const SERVICE = 'plugin.ConfigManagementPluginService';
  const socket = () => join(sidecar.socketDir, 'kustard.sock');
  const grpcurl = async (flags, ...words) =>
    (await promisify(execFile)('grpcurl', ['-plaintext', ...flags, `unix://${socket()}`, ...words])).stdout;

  function upload() {
    const archive = archiveOf(smallApp('one', 'commonLabels: {team: x}\n'));
    const metadata = { appRelPath: '.', checksum: createHash('sha256').update(archive).digest('hex') };
    return ['-d', JSON.stringify({ metadata }) + JSON.stringify({ file: { chunk: archive.toString('base64') } })];
  }

  test('finds the services by reflection', async () => {
    expect((await grpcurl([], 'list')).split('\n')).toEqual(expect.arrayContaining([SERVICE, 'grpc.health.v1.Health']));
    expect(JSON.parse(await grpcurl([], 'grpc.health.v1.Health/Check'))).toEqual({ status: 'SERVING' });
    expect(await grpcurl(upload(), `${SERVICE}/GetParametersAnnouncement`)).toContain('"team": "x"');
  });

  test.each([
    ['2.8 and 2.9', () => socket()],
    ['later releases', () => encodeURIComponent(socket())],
  ])('is served with the :authority of %s', async (_, authority) => {
    const { manifests } = JSON.parse(
      await grpcurl(['-authority', authority(), ...upload()], `${SERVICE}/GenerateManifest`),
    );
    expect(namesOf(manifests.map((text) => JSON.parse(text)))).toEqual(['one']);
  });
});
