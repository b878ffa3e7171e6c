import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { build, check } from '../../../src/engine/build.js';
import { isPlaceholder } from '../../../src/engine/sops/placeholders.js';
import { scalarsIn } from '../../../src/yaml/tree.js';
import { inline, object, refusal, render, treeOf, withSettings } from '../../support/engine.js';
import { testFolder } from '../../support/host.js';
import { DATA_ONLY, encrypt, hasSops, KEY, ksops, secret } from '../../support/sops.js';

const REVIEW = { encryptedFiles: 'placeholders', host: { sops: { decrypt: () => expect.unreachable() } } };
const PLACEHOLDER = expect.stringMatching(/^sops0placeholder[\da-f]{16}$/);
const HASHED = '{kustomize.config.k8s.io/needs-hash: "true"}';

describe.skipIf(!hasSops)('a review', () => {
  test('keeps the keys, and changes just the value and the hash that an edit changes', async () => {
    const before = await encrypt('a.yaml', secret('db', '{user: a, password: b}', HASHED), DATA_ONLY);
    const options = { cwd: testFolder({ 'a.yaml': before }), env: { ...process.env, SOPS_AGE_KEY: KEY.identity } };
    const after = execFileSync('sh', ['-c', `sops set a.yaml '["stringData"]["password"]' '"c"'; cat a.yaml`], options);
    const [old, fresh] = await Promise.all(
      [before, after].map((text) => render({ ...ksops('files: [a.yaml]'), 'a.yaml': text }, REVIEW)),
    );
    const [was, is] = [old.of('Secret'), fresh.of('Secret')];
    expect(is.stringData).toEqual({ user: was.stringData.user, password: PLACEHOLDER });
    expect(is.stringData.password).not.toBe(was.stringData.password);
    expect(is.metadata.name).not.toBe(was.metadata.name);
    expect(fresh.warnings).toEqual([expect.stringMatching(/^placeholder: .*hashes are stand-ins$/)]);
  });

  test('has placeholders for env files and whole files, and says so once', async () => {
    const files = ksops(
      'secretFrom:\n- {metadata: {name: a}, files: [a.yaml, a.json, a.ini], binaryFiles: [a.txt], envs: [a.env]}',
    );
    const clear = { 'a.yaml': 'a: b', 'a.json': '{"a": 1}', 'a.ini': 'a = b', 'a.txt': 'a', 'a.env': '# c\nA=b' };
    for (const [name, text] of Object.entries(clear)) files[name] = await encrypt(name, text);
    const { of, text, warnings } = await render(files, REVIEW);
    expect(Object.keys(of('Secret').stringData)).toEqual(['A', 'a.ini', 'a.json', 'a.yaml']);
    expect(of('Secret').stringData.A).toEqual(PLACEHOLDER);
    expect(text).not.toMatch(/ENC\[|age1/);
    expect(warnings).toHaveLength(1);
  });

  test('keeps types and lines, and marks each placeholder', async () => {
    const text = `${inline(object('Login', 'a'))}data:\n  port: 5\n  tls: true\n  log: false\n  list:\n  # note\n  - a\n`;
    const files = {
      './': { ...withSettings({ sops: 'all' }), resources: ['a.yaml'] },
      'a.yaml': await encrypt('a.yaml', text, DATA_ONLY),
    };
    const { data } = (await render(files, REVIEW)).of('Login');
    expect(data).toEqual({ port: expect.any(Number), tls: true, log: false, list: [PLACEHOLDER] });
    const [{ doc }] = (await build({ files: treeOf(files), path: '.', ...REVIEW })).objects;
    expect(scalarsIn(doc).filter(isPlaceholder)).toEqual(scalarsIn(doc.get('data')));
    for (const { secret, source, offset } of scalarsIn(doc.get('data'))) {
      expect([secret, source.text.slice(offset, offset + 4)]).toEqual(['value', 'ENC[']);
    }
    await check({ files: treeOf(files), path: '.', ...REVIEW, encryptedFiles: 'decrypt' });
  });

  test('names an object after its file when its kind and name are encrypted too', async () => {
    const whole = await encrypt('a.yaml', secret('db', '{a: b}', HASHED));
    const files = { 'DB.enc.yaml': whole, 'b/db.yaml': whole, 'c.enc': await encrypt('c.enc', secret('c', '{}')) };
    const { names } = await render({ ...ksops('files: [DB.enc.yaml, b/db.yaml, c.enc]'), ...files }, REVIEW);
    expect(names.map((name) => name.replace(/-\w{10}$/, '-hash')).sort()).toEqual([
      'Encrypted/encrypted-c',
      'Secret/encrypted-db-2-hash',
      'Secret/encrypted-db-hash',
    ]);
  });

  test('refuses a file that was left in clear, as the plugin will', async () => {
    const shown = await refusal(render({ ...ksops('files: [a.yaml]'), 'a.yaml': secret('a', '{a: hunter2}') }, REVIEW));
    expect(shown).toMatch(/^generator.yaml:5: a.yaml is not encrypted(?!.*hunter2)/s);
  });
});
