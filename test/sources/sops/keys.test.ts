import { execFileSync } from 'node:child_process';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { ENTRY, installed, refusal, testFolder, testHost } from '../../support/host.js';
import { ageKey, encrypt, hasSops, KEY } from '../../support/sops.js';

const [SECOND, THIRD] = [ageKey(), ageKey()];
const FORMATS = [
  ['a.yaml', 'yaml', 'a: hunter2\n'],
  ['a.json', 'json', '{\n\t"a": "hunter2"\n}\n'],
  ['a.env', 'dotenv', 'a=hunter2\n'],
  ['a.ini', 'ini', 'a = hunter2\n'],
  ['a.txt', 'binary', 'hunter2'],
];

async function open(text, setup, name = 'a.yaml', format = 'yaml') {
  return Buffer.from(await testHost(setup).sops.decrypt({ name, format, text }, ENTRY)).toString();
}

const asProject = (project, keys, { operator, ...rest } = {}) => ({
  operator: { 'sops-keys': testFolder(keys), ...operator },
  plugin: { ARGOCD_APP_PROJECT_NAME: project },
  ...rest,
});
const SHOP = { 'shop/a.agekey': KEY.identity };

describe.skipIf(!hasSops)('sops', () => {
  test.each(FORMATS)('opens %s with two of its three key groups, but not with one', async (name, format, clear) => {
    const groups = [THIRD, KEY, SECOND].map(({ recipient }) => `{age: [${recipient}]}`);
    const config = `creation_rules: [{shamir_threshold: 2, key_groups: [${groups}]}]`;
    const text = await encrypt(name, clear, [], { config });
    const both = { ...SHOP, 'shop/b.agekey': SECOND.identity.replaceAll('\n', '\r\n') };
    expect(await open(text, asProject('shop', both), name, format)).toBe(clear);
    expect(await refusal(open(text, asProject('shop', SHOP), name, format))).toContain(
      `encrypted for 2 of the groups (${THIRD.recipient}), (${KEY.recipient}), (${SECOND.recipient})`,
    );
  });

  test('opens a file that a formatter has laid out anew', async () => {
    const text = await encrypt('a.yaml', 'a: hunter2\n');
    const [values, metadata] = text.split(/^(?=sops:)/m);
    const json = await encrypt('a.json', '{"a": "hunter2"}');
    for (const changed of [
      `---\n${stringify(parse(text), { indentSeq: false, version: '1.1' })}`,
      metadata + values,
      json,
    ]) {
      expect(await open(changed, asProject('shop', SHOP))).toBe('a: hunter2\n');
    }
  });

  test.skipIf(!installed('gpg'))('opens a file with a PGP key, and needs no gpg for it', async () => {
    const env = { PATH: process.env.PATH, GNUPGHOME: testFolder() };
    onTestFinished(() => void execFileSync('gpgconf', ['--kill', 'all'], { env }));
    const gpg = (...args) => execFileSync('gpg', ['--batch', ...args], { env, encoding: 'utf8', stdio: 'pipe' });
    gpg('--passphrase', '', '--quick-generate-key', 'shop@example.invalid', 'future-default');
    const fingerprint = /^fpr:+(\w+)/m.exec(gpg('--list-keys', '--with-colons'))[1];
    const text = await encrypt('a.yaml', 'a: b\n', ['--pgp', fingerprint], { env });
    const key = gpg('--armor', '--comment=A note', '--export-secret-keys');
    expect(await open(text, asProject('shop', { 'shop/a.asc': key }))).toBe('a: b\n');
    expect(await refusal(open(text, asProject('shop', SHOP, { processEnv: env })))).toContain(`pgp ${fingerprint}`);
  });

  test("a person's build has their own keys, which a project never gets", async () => {
    const text = await encrypt('a.yaml', 'a: b\n');
    const home = testFolder({ '.config/sops/age/keys.txt': KEY.identity });
    const processEnv = { HOME: home, XDG_CONFIG_HOME: `${home}/.config` };
    expect(await open(text, { processEnv })).toBe('a: b\n');
    expect(await refusal(open(text, {}))).toContain(
      `none of your keys opens a.yaml, which is encrypted for ${KEY.recipient}\n`,
    );
    const keys = { ...SHOP, 'blog/a.agekey': SECOND.identity };
    const generous = { processEnv: { ...processEnv, SOPS_AGE_KEY: KEY.identity } };
    for (const project of ['blog', 'unknown']) {
      expect(await refusal(open(text, asProject(project, keys, generous)))).toContain(
        `app/kustomization.yaml:2: the project ${project} has no key that opens a.yaml, which is encrypted for ${KEY.recipient}\n`,
      );
    }
  });

  test.each([
    ['', {}, 'cannot decrypt a.yaml: the request names no Argo CD project'],
    ['blog/../shop', {}, 'is not the name of a project'],
    ['shop', { 'sops-keys': '' }, 'cannot decrypt a.yaml: no SOPS keys are set up'],
    ['shop', { 'sops-command': 'no-sops' }, 'cannot decrypt a.yaml: no-sops is not on PATH'],
    ['shop', { 'sops-command': '/no/sops' }, 'cannot decrypt a.yaml: /no/sops does not exist'],
    ['broken', {}, 'one of the age keys is not valid'],
  ])('tells the project %j, with %j, what is wrong', async (project, operator, message) => {
    const setup = asProject(project, { ...SHOP, 'broken/a.agekey': 'AGE-SECRET-KEY-1HUNTER2' }, { operator });
    const shown = await refusal(open(await encrypt('a.yaml', 'a: b\n'), setup));
    expect(shown).toMatch(/^app\/kustomization.yaml:2: (?!.*HUNTER2)/s);
    expect(shown).toContain(message);
  });

  test.each([
    ['a value removed', (text) => text.replace(/^b: .*\n/m, '')],
    ['a key renamed', (text) => text.replace(/^b:/m, 'c:')],
    ['a value added in clear', (text) => `c: hunter2\n${text}`],
    ['the MAC removed', (text) => text.replace(/^ +mac: .*\n/m, '')],
  ])('refuses a file with %s, and shows neither values nor their hash', async (_, change) => {
    const text = change(await encrypt('a.yaml', 'a: hunter2\nb: hunter2\n'));
    const shown = await refusal(open(text, asProject('shop', SHOP)));
    expect(shown).toContain('app/kustomization.yaml:2: a.yaml was changed after it was encrypted');
    expect(shown).not.toMatch(/hunter2|[\dA-F]{32}/);
  });

  test.each([
    ['exec sleep 30', { 'exec-timeout': 1 }, 'sops took too long'],
    ['exec yes', { 'max-output-size': 10_000 }, 'sops printed too much'],
  ])('is stopped when it does %s', async (line, limits, message) => {
    const operator = { ...limits, 'sops-command': `${testFolder({ sops: `#!/bin/sh\n${line}\n` })}/sops` };
    expect(await refusal(open(await encrypt('a.yaml', 'a: b\n'), { operator }))).toContain(message);
  });
});
