import { isDeepStrictEqual } from 'node:util';
import { configMap, MARK, smallApp } from './apps.js';
import { archiveOf } from './archive.js';
import { PluginClient, streamOf } from './plugin-client.js';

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

/** Each says whether the reply was the right one. An odd count, so that every variant of `tenant` comes up. */
const REQUESTS = [
  ...Array(7).fill(good),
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
