import { json } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { confined } from '../../../src/sources/sops/providers.js';
import { refusal } from '../../support/engine.js';
import { ageKey, decrypting, encrypt, hasSops, KEY, ksops } from '../../support/sops.js';
import { serve } from '../../support/web-server.js';

const TOKEN = 'token-of-the-shop';

/** Vault's transit engine, with a cipher that changes nothing. */
function vault() {
  return serve(async (request, response) => {
    const { plaintext, ciphertext } = await json(request);
    const isAllowed = request.headers['x-vault-token'] === TOKEN;
    const answer = isAllowed
      ? { data: { ciphertext: plaintext, plaintext: ciphertext } }
      : { errors: ['permission denied'] };
    response.writeHead(isAllowed ? 200 : 403).end(JSON.stringify(answer));
  });
}

async function appFor(server, name = 'a.yaml', args = []) {
  const keys = ['--hc-vault-transit', `${server.url}/v1/transit/keys/shop`, ...args];
  const text = await encrypt(name, name.endsWith('yaml') ? 'a: b\n---\nc: d\n' : 'a=b\n', keys, {
    env: { VAULT_TOKEN: TOKEN },
  });
  server.requests.length = 0;
  return { ...ksops(`secretFrom: [{metadata: {name: a}, files: [a=${name}]}]`), [name]: text };
}

describe.skipIf(!hasSops)('a key server', () => {
  test.each(['a.yaml', 'a.env', 'a.ini', 'a.txt'])(
    "opens %s if it is the project's, and else hears nothing",
    async (name) => {
      const [own, other] = [await vault(), await vault()];
      const keys = { env: `VAULT_ADDR=${own.url}/\nVAULT_TOKEN="${TOKEN}"\n`, 'a.agekey': ageKey().identity };
      expect((await decrypting(await appFor(own, name), { keys })).of('Secret').stringData.a).toMatch(/^a\W+b\n/);
      expect(own.requests.map(({ url }) => url)).toEqual(['/v1/transit/decrypt/shop']);

      const processEnv = { VAULT_ADDR: other.url, VAULT_TOKEN: TOKEN };
      const files = await appFor(other, name, ['--age', KEY.recipient]);
      expect(await refusal(decrypting(files, { keys, processEnv }))).toContain(`hc_vault ${other.url}`);
      expect(other.requests).toEqual([]);
    },
  );

  test('has its refusal passed on, without the token', async () => {
    const server = await vault();
    const keys = { env: `VAULT_ADDR=${server.url}\nVAULT_TOKEN=hunter2\n` };
    expect(await refusal(decrypting(await appFor(server), { keys }))).toMatch(/^(?!.*hunter2).*permission\s+denied/s);
  });
});

const admits = (provider, entry, env) =>
  confined({ [provider]: [{ ...entry, enc: 'x' }] }, { age: [], pgp: [], env }) !== undefined;
const VAULT = { vault_address: 'https://vault.test', engine_path: 'transit', key_name: 'a' };

test.each([
  ['kms', { arn: 'arn:aws:kms:eu-west-1:1:key/a' }, { AWS_REGION: 'a' }, { arn: 'arn:aws:kms:a.test/:1:key/a' }],
  ['gcp_kms', { resource_id: 'projects/a' }, { GOOGLE_CREDENTIALS: 'a' }, undefined],
  ['azure_kv', { vault_url: 'https://a.vault.azure.net' }, { AZURE_CLIENT_ID: 'a' }, { vault_url: 'https://a.test' }],
  ['hckms', { key_id: 'tr-west-1:a' }, { HUAWEICLOUD_SDK_AK: 'a' }, { key_id: 'a.test/:a' }],
  ['hc_vault', VAULT, { VAULT_ADDR: 'https://vault.test' }, { ...VAULT, key_name: '../../sys/seal' }],
])('%s is tried only where it is set up, and only at its own servers', (provider, entry, env, astray) => {
  expect([admits(provider, entry, env), admits(provider, entry, { OTHER: 'a' })]).toEqual([true, false]);
  if (astray) expect(admits(provider, astray, env)).toBe(false);
});

test('sops is shown no provider, field or spelling that kustard has not looked at', () => {
  const metadata = { mac: 'm', HC_VAULT: [VAULT], future: [{}], age: [{ recipient: 'a', enc: 'b', Enc: 'c' }] };
  expect(confined(metadata, { age: ['key'], pgp: [], env: {} })).toEqual({
    mac: 'm',
    age: [{ recipient: 'a', enc: 'b' }],
  });
});
