import { execFileSync } from 'node:child_process';
import { devNull } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import { configMap, MARK, smallApp } from './apps.js';
import { archiveOf } from './archive.js';
import { writeTree } from './host.js';
import { PluginClient, streamOf } from './plugin-client.js';
import { ageKey, DATA_ONLY, hasSops, ksops, secret } from './sops.js';

/** Every request has the same paths and contents of its own, so that a reply with another's data is wrong. */
function tenant(id: number) {
  const files = {
    'base/kustomization.yaml': 'resources: [shared.yaml, own.yaml]\n',
    'base/shared.yaml': configMap('shared', '${OWNER:=nobody}'),
    'base/own.yaml': configMap('own', `content-${id}-${'x'.repeat(2000)}`),
    'app/kustomization.yaml': `resources: [../base]\nnamePrefix: t${id}-\n`,
  };
  const substitutes = id % 2 === 0;
  const owner = id % 4 === 0 ? `owner-${id}` : undefined;
  const call = {
    path: 'app',
    env: { ARGOCD_APP_NAME: `app-${id}`, ...(owner && { ARGOCD_ENV_OWNER: owner }) },
    parameters: substitutes ? [{ name: 'substitute', string: 'true' }] : [],
  };
  const expected = [
    [`t${id}-own`, `content-${id}-${'x'.repeat(2000)}`],
    [`t${id}-shared`, substitutes ? (owner ?? 'nobody') : '${OWNER:=nobody}'],
  ];
  return { files, call, expected };
}

const refused = (reply, status, text = '') =>
  reply.then(
    () => false,
    (error) => (error.status === status && error.message.includes(text)) || Promise.reject(error),
  );

async function good({ named }, id) {
  const { files, call, expected } = tenant(id);
  const objects = await named.generate(files, call);
  return isDeepStrictEqual(
    objects.map(({ metadata, data }) => [metadata.name, data.key]),
    expected,
  );
}

/** Two projects, each with a key of its own and an archive that holds a password encrypted for that key. */
const PROJECTS = (hasSops ? ['red', 'blue'] : []).map((name) => {
  const { identity, recipient } = ageKey();
  const flags = ['--age', recipient, ...DATA_ONLY, '--filename-override', 'login.yaml'];
  const input = secret('login', `{password: of-${name}}`);
  const sealed = execFileSync('sops', ['--config', devNull, 'encrypt', ...flags], { input, encoding: 'utf8' });
  return { name, identity, archive: archiveOf({ ...ksops('files: [login.yaml]'), 'login.yaml': sealed }) };
});

/** Writes the projects' keys into a folder, and gives the variables that a server under load needs. */
export function loadSettings(folder: string) {
  writeTree(folder, Object.fromEntries(PROJECTS.map(({ name, identity }) => [`${name}/key.agekey`, identity])));
  return { KUSTARD_SOPS_KEYS: folder };
}

/** The same archive comes from its own project and from the other, which must not be able to open it. */
async function encrypted(sockets, id) {
  if (!hasSops) return good(sockets, id);
  const [owner, caller] = [PROJECTS[id % 2], PROJECTS[(id >> 1) % 2]];
  const reply = sockets.named.generate(owner.archive, { env: { ARGOCD_APP_PROJECT_NAME: caller.name } });
  if (caller !== owner) return refused(reply, 'INVALID_ARGUMENT', 'login.yaml');
  return (await reply)[0].stringData.password === `of-${owner.name}`;
}

async function validated({ named }, id) {
  const files = { ...smallApp(), 'map.yaml': configMap(`v${id}`) + (id % 2 ? `immutable: text-${id}\n` : '') };
  const reply = named.generate(files, { parameters: [{ name: 'validate', string: 'true' }] });
  return id % 2 ? refused(reply, 'INVALID_ARGUMENT', 'immutable') : (await reply)[0].metadata.name === `v${id}`;
}

/** Each says whether the reply was the right one. An odd count, so that every variant of `tenant` comes up. */
const REQUESTS = [
  ...Array(7).fill(good),
  encrypted,
  validated,
  async ({ discovery }, id) =>
    (await discovery.match(smallApp('a', id % 2 ? MARK : ''))).isSupported === (id % 2 === 1),
  async ({ named }, id) =>
    (await named.parameters(smallApp('a', `namePrefix: p${id}\n`))).some(({ string }) => string === `p${id}`),
  ({ named }, id) =>
    refused(named.generate({ 'kustomization.yaml': `resources: [no-${id}]` }), 'INVALID_ARGUMENT', `no-${id}`),
  ({ named }) => refused(named.generate(smallApp(), { checksum: '0' }), 'DATA_LOSS'),
  ({ named }) => refused(named.generate({ '../x': '' }), 'INVALID_ARGUMENT', 'outside'),
  async function vanish({ named }, id) {
    const { stream, reply } = named.open('GenerateManifest');
    reply.catch(() => {});
    for (const part of streamOf(archiveOf(tenant(id).files), { chunkSize: 50 }).slice(0, 3)) stream.write(part);
    await named.check().catch(() => {});
    stream.cancel();
    return refused(reply, 'CANCELLED');
  },
];

/**
 * Sends good and bad requests from many clients at once, each on a new connection as Argo CD does.
 * `failed` holds the errors that were not the expected ones, and `wrong` the requests with a wrong answer.
 */
export async function runLoad(socketDir: string, { clients, requests, first = 0, onReply = (_done) => {} }) {
  const outcome = { right: 0, wrong: [], failed: [] };
  let [next, done] = [first, 0];
  async function client() {
    for (let id = next++; id < first + requests; id = next++) {
      const sockets = {
        named: new PluginClient(`${socketDir}/kustard.sock`),
        discovery: new PluginClient(`${socketDir}/kustard-discovery.sock`),
      };
      try {
        if (await REQUESTS[id % REQUESTS.length](sockets, id)) outcome.right++;
        else outcome.wrong.push(id);
      } catch (error) {
        outcome.failed.push(`${error.status}: ${error.message}`);
      }
      for (const socket of Object.values(sockets)) socket.close();
      onReply(++done);
    }
  }
  await Promise.all(Array.from({ length: clients }, client));
  return outcome;
}
