import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { RENDER_REQUEST } from '../../../src/server/http/preview.js';
import { below, configMap, namesOf, silentServer, smallApp } from '../../support/apps.js';
import { gitServer, repository } from '../../support/git-server.js';
import { testFolder } from '../../support/host.js';
import { busyWorkers, eventually, FUNCTIONS, holdWorker, testSidecar } from '../../support/sidecar.js';
import { DATA_ONLY, encrypt, hasSops, KEY, ksops, secret } from '../../support/sops.js';

const TOKEN = 'token-for-tests';
const API = parse(readFileSync(new URL('../../../docs/openapi.yaml', import.meta.url), 'utf8'));

async function previewService(env = {}) {
  const sidecar = await testSidecar({ KUSTARD_API_TOKEN: `${TOKEN}\n`, KUSTARD_PLUGIN_SOCKETS: 'false', ...env });
  async function render(body, options = {}) {
    const response = await fetch(`${sidecar.url}/v1/render`, {
      method: 'POST',
      headers: { authorization: `Bearer ${TOKEN}` },
      body: typeof body === 'string' ? body : JSON.stringify(body),
      ...options,
    });
    expect(API.paths['/v1/render'].post.responses).toHaveProperty(`${response.status}`);
    const text = await response.text();
    return { status: response.status, text, ...JSON.parse(text) };
  }
  return { sidecar, render };
}

async function served(files, login) {
  const root = testFolder();
  const repo = repository(join(root, 'shop'), files);
  const server = await gitServer(root, login);
  return { ...repo, server, repoURL: `${server.url}/shop.git` };
}

test('the OpenAPI file has the fields that the route takes', () => {
  expect(Object.keys(API.components.schemas.RenderRequest.properties)).toEqual(Object.keys(RENDER_REQUEST.shape));
});

test('renders a path at a revision, with parameters, variables and warnings', async () => {
  const { sidecar, render } = await previewService();
  const { repoURL, first, commit } = await served({
    ...below('base', { ...smallApp(), 'map.yaml': `${configMap('old', '${WHO}')}size: 9007199254740993\n` }),
    'app/kustomization.yaml': 'resources: [../base]\nimages:\n- {name: absent, newTag: x}\n',
  });
  commit({ 'base/map.yaml': configMap('new') });
  const reply = await render({
    repoURL,
    revision: first,
    path: 'app',
    appName: 'shop',
    env: [{ name: 'WHO', value: '$ARGOCD_APP_NAME@$ARGOCD_APP_REVISION_SHORT' }],
    parameters: [
      { name: 'namePrefix', string: 'eu-' },
      { name: 'substitute', string: 'true' },
    ],
  });
  expect(reply).toMatchObject({
    status: 200,
    objects: [{ metadata: { name: 'eu-old' }, data: { key: `shop@${first.slice(0, 7)}` } }],
    warnings: [{ code: 'no-match', file: expect.stringContaining('app/kustomization.yaml'), line: 3 }],
  });
  expect(reply.text).toContain('9007199254740993');
  expect(namesOf((await render({ repoURL, path: 'app' })).objects)).toEqual(['new']);
  expect(readdirSync(sidecar.tempDir)).toEqual([]);
  expect(readdirSync(sidecar.home)).not.toContain('plugins');
});

test("masks a Secret's values and their copies, and logs no credentials", async () => {
  const { sidecar, render } = await previewService();
  const secrets = `secretGenerator:
- {name: login, literals: [password=hunter2]}
replacements:
- source: {kind: Secret, name: pin, fieldPath: stringData.pin}
  targets: [{select: {kind: ConfigMap}, fieldPaths: [data.key]}]
`;
  const pin = '---\napiVersion: v1\nkind: Secret\nmetadata: {name: pin}\nstringData: {pin: "sesame"}\n';
  const { repoURL } = await served({ ...smallApp('a', secrets), 'map.yaml': configMap('a') + pin }, 'bot:git-password');
  const { objects, text } = await render({ repoURL: repoURL.replace('//', '//bot:git-password@') });
  expect(objects.map(({ data, stringData }) => data ?? stringData)).toEqual([
    { key: '(hidden)' },
    { password: '(hidden)' },
    { pin: '(hidden)' },
  ]);
  await eventually(() => sidecar.lines.length > 1);
  expect(text + sidecar.lines.join()).not.toMatch(/hunter2|aHVudGVyMg|sesame|git-password|token-for-tests/);
  expect((await render({ repoURL })).status).toBe(422);
});

test('refuses callers and bodies that are wrong, before any fetch', async () => {
  const { sidecar, render } = await previewService();
  const { repoURL, server, folder } = await served(smallApp());
  for (const authorization of ['', 'Bearer', 'Bearer wrong', `Basic ${TOKEN}`, `Bearer ${TOKEN}x`]) {
    expect((await render({ repoURL }, { headers: { authorization } })).status).toBe(401);
  }
  for (const [body, status, error] of [
    ['{"repoURL": hunter2', 400, /^the body is not a JSON object in UTF-8$/],
    ['[]', 400, 'the body'],
    ['', 400, 'repoURL'],
    [{ repoURL, revison: 'x' }, 400, 'revison'],
    [{ repoURL, parameters: { strict: true } }, 400, 'parameters'],
    [{ repoURL, path: 'a\nb' }, 400, 'path'],
    [{ repoURL, path: 'x'.repeat(2 ** 20) }, 413, 'larger than'],
    [{ repoURL, path: '../x' }, 422, '../x'],
    [{ repoURL, revision: '--help' }, 422, '--help'],
    [{ repoURL: `file://${folder}` }, 422, 'file://'],
    [{ repoURL: folder }, 422, folder],
  ]) {
    expect(await render(body)).toMatchObject({ status, error: expect.stringMatching(error) });
  }
  expect(server.requests).toEqual([]);
  expect((await fetch(`${sidecar.url}/v1/render`)).status).toBe(405);
  const widening = await render({ repoURL, parameters: [{ name: 'enable-helm', string: 'true' }] });
  expect(widening).toMatchObject({ status: 422, error: expect.stringContaining('only the operator') });
});

test("expands the cluster's variables in env, with the version as Argo CD gives it", async () => {
  const { render } = await previewService({ KUSTARD_SUBSTITUTE: 'true' });
  const { repoURL } = await served({ ...smallApp(), 'map.yaml': configMap('a', '${CLUSTER}') });
  const env = [{ name: 'CLUSTER', value: '$KUBE_VERSION $KUBE_API_VERSIONS' }];
  const { objects } = await render({ repoURL, env, kubeVersion: 'v1.31.2-eks.1', apiVersions: ['v1', 'apps/v1'] });
  expect(objects[0].data.key).toBe('1.31.2 v1,apps/v1');
});

test.skipIf(!hasSops)('never decrypts, even where the server has the key', async () => {
  const { render } = await previewService({ SOPS_AGE_KEY: KEY.identity, KUSTARD_SOPS_COMMAND: 'false' });
  const sealed = await encrypt('login.yaml', secret('login', '{password: hunter2}'), DATA_ONLY);
  const { repoURL } = await served({ ...ksops('files: [login.yaml]'), 'login.yaml': sealed });
  expect(await render({ repoURL })).toMatchObject({ status: 200, objects: [{ stringData: { password: '(hidden)' } }] });
});

test('obeys the allowed remotes', async () => {
  const [allowed, other] = [await served(smallApp()), await served(smallApp())];
  const { render } = await previewService({ KUSTARD_ALLOWED_REMOTES: allowed.server.host });
  expect((await render({ repoURL: allowed.repoURL })).status).toBe(200);
  expect((await render({ repoURL: other.repoURL })).error).toContain('not among the allowed remotes');
  expect(other.server.requests).toEqual([]);
});

test('answers 429 when it is full', async () => {
  const full = { ...FUNCTIONS, KUSTARD_WORKERS: '1', KUSTARD_MAX_QUEUE: '0', KUSTARD_PLUGIN_SOCKETS: 'true' };
  const [{ sidecar, render }, { repoURL }] = [await previewService(full), await served(smallApp())];
  holdWorker(sidecar.named);
  await busyWorkers(sidecar, 1);
  expect((await render({ repoURL })).status).toBe(429);
});

test('stops git when the caller leaves', async () => {
  const { sidecar, render } = await previewService();
  const [git, caller] = [await silentServer(), new AbortController()];
  onTestFinished(git.close);
  const left = render({ repoURL: git.url }, { signal: caller.signal }).catch((error) => error.name);
  await eventually(git.connections);
  caller.abort();
  expect(await left).toBe('AbortError');
  await eventually(() => git.connections() === 0);
  await eventually(() => readdirSync(sidecar.tempDir).length === 0);
  expect(await sidecar.metric('kustard_requests_total{method="render",result="cancelled"}')).toBe(1);
});

test('gives a branch the variables of its commit, and 413 to a build over a limit', async () => {
  const { render } = await previewService({ KUSTARD_MAX_OBJECTS: '1' });
  const { repoURL, first } = await served({
    ...below('app', smallApp()),
    'two/kustomization.yaml': 'configMapGenerator: [{name: a}, {name: b}]\n',
  });
  const parameters = [{ name: 'commonLabels', map: { revision: '$ARGOCD_APP_REVISION' } }];
  expect(await render({ repoURL, revision: 'main', path: 'app', parameters })).toMatchObject({
    objects: [{ metadata: { labels: { revision: first } } }],
    warnings: [],
  });
  expect(await render({ repoURL, path: 'two' })).toMatchObject({
    status: 413,
    error: expect.stringContaining('max-objects'),
  });
});
