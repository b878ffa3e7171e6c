import { describe, expect, test } from 'vitest';
import { containerOf, deployment, inline, refusal, render, replace } from '../../support/engine.js';
import { testFolder, testHost } from '../../support/host.js';
import { DATA_ONLY, decrypting, encrypt, hasSops, KEY, ksops, secret, treeForPrograms } from '../../support/sops.js';
import { hasKustomize, kustomize, values } from '../../yaml/helpers.js';

const HASHED = '{kustomize.config.k8s.io/needs-hash: "true"}';
const fromEnv = async (text) => ({
  ...ksops('secretFrom:\n- metadata: {name: db}\n  envs: [a.env]'),
  'a.env': await encrypt('a.env', text),
});

describe.skipIf(!hasSops)('a KSOPS generator', () => {
  test('gives the objects of YAML and JSON files, with several documents and of any kind', async () => {
    const map = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' }, data: { n: '1' } };
    const { objects, warnings } = await decrypting({
      ...ksops('files: [a.yaml, b.json]'),
      'a.yaml': await encrypt('a.yaml', `${secret('a', '{x: "yes"}')}---\n${secret('b', '{x: "1\\n2"}')}`, DATA_ONLY),
      'b.json': await encrypt('b.json', JSON.stringify(map)),
    });
    expect(objects.map(({ data, stringData }) => data ?? stringData)).toEqual([
      { n: '1' },
      { x: 'yes' },
      { x: '1\n2' },
    ]);
    expect([objects[0], warnings]).toEqual([map, []]);
  });

  test('makes a Secret from text, binary and env files, with the bytes that sops prints', async () => {
    const { objects } = await decrypting({
      ...ksops(`secretFrom:
- metadata: {name: db, namespace: shop, labels: {a: b}}
  type: example.com/login
  files: [conf/a.yaml, A=a.txt, a.json, a.ini]
  binaryFiles: [raw=a.bin]
  envs: [a.env]`),
      'conf/a.yaml': await encrypt('a.yaml', '# top\na:\n  b: [1]\n# end\n'),
      'a.txt': await encrypt('a.txt', 'loses'),
      'a.json': await encrypt('a.json', '{"b": 1.5, "a": "<é>"}'),
      'a.ini': await encrypt('a.ini', '[s]\na = b\n'),
      'a.bin': await encrypt('a.bin', Uint8Array.of(0, 255, 10)),
      'a.env': await encrypt('a.env', 'A=wins\n'),
    });
    expect(objects).toEqual([
      {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'db', namespace: 'shop', labels: { a: 'b' } },
        type: 'example.com/login',
        stringData: {
          A: 'wins',
          'a.yaml': '# top\na:\n    b:\n        - 1\n# end\n',
          'a.json': '{\n\t"b": 1.5,\n\t"a": "\\u003cé\\u003e"\n}\n',
          'a.ini': '[s]\na = b\n',
        },
        data: { raw: 'AP8K' },
      },
    ]);
  });

  test('reads an env file as godotenv does, and warns where that loses a part', async () => {
    const text = `A=a#b # note\nexport B = "x\\ty \${A}"\nC='$A'\nD=pa$SWORD.\nE=\\$A$\nF=\nG=012\n`;
    const { of, warnings } = await decrypting(await fromEnv(text));
    expect(of('Secret').stringData).toEqual({ A: 'a#b', B: 'xty a#b', C: '$A', D: 'pa.', E: '$A$', F: '', G: '012' });
    expect(warnings).toEqual([expect.stringContaining('KSOPS takes a $ in this value')]);
    expect(await refusal(decrypting(await fromEnv('A=1\nB="hunter2\n')))).toMatch(/^a.env:2: a quote that opens[^"]*$/);
  });

  test.skipIf(!hasKustomize)('hashes as kustomize does, and references and replacements follow the name', async () => {
    const web = deployment('web', { env: [{ name: 'A', value: '' }], envFrom: [{ secretRef: { name: 'db' } }] });
    const copy = replace({ kind: 'Secret' }, { kind: 'Deployment' }, 'spec.template.spec.containers.0.env.0.value');
    const { of } = await decrypting({
      ...ksops('files: [a.yaml]', `resources: [web.yaml]\n${inline({ replacements: [copy] })}`),
      'web.yaml': web,
      'a.yaml': await encrypt('a.yaml', secret('db', '{a: b}', HASHED)),
    });
    const [expected] = values(
      kustomize({
        'kustomization.yaml': 'resources: [a.yaml]',
        'a.yaml': secret('db', '{a: b}', '{internal.config.kubernetes.io/needsHashSuffix: enabled}'),
      }),
    );
    const { name } = expected.metadata;
    expect(name).toMatch(/^db-\w{10}$/);
    expect(of('Secret')).toEqual(expected);
    expect(containerOf(of('Deployment'))).toMatchObject({ env: [{ value: name }], envFrom: [{ secretRef: { name } }] });
  });

  test('replaces the Secret of a base, from a file outside its own folder', async () => {
    const own = ksops('files: [../a.yaml]', 'resources: [../base]');
    const files = {
      'app/kustomization.yaml': own['kustomization.yaml'],
      'app/generator.yaml': own['generator.yaml'],
      'base/': { secretGenerator: [{ name: 'db', literals: ['old=1'] }] },
      'a.yaml': await encrypt('a.yaml', secret('db', '{a: b}', '{kustomize.config.k8s.io/behavior: replace}')),
    };
    expect((await decrypting(files, { path: 'app' })).objects).toEqual([
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, stringData: { a: 'b' } },
    ]);
  });

  test('opens files that a checkout gave CRLFs and a byte order mark', async () => {
    const files = await fromEnv('A=b\n');
    const saved = { ...files, 'a.env': `\ufeff${files['a.env'].replaceAll('\n', '\r\n')}` };
    expect((await decrypting(saved)).of('Secret').stringData).toEqual({ A: 'b' });
  });

  test.each([
    ['files: [plain.yaml]', 'generator.yaml:5: plain.yaml is not encrypted with SOPS'],
    ['files: [../a.yaml]', 'generator.yaml:5: ../a.yaml is outside the repository'],
    ['files: [plian.yaml]', 'Did you mean plain.yaml?'],
    ['file: [plain.yaml]', 'Did you mean files?'],
    ['', 'generator.yaml:1: a ksops generator needs files or secretFrom'],
    ['secretFrom:\n- files: [a=b=c]', 'generator.yaml:6: this entry must be a path, or KEY=path'],
    ['secretFrom:\n- files: [a.bin]', 'List it under binaryFiles.'],
    ['secretFrom:\n- binaryFiles: [a.bin]', 'generator.yaml:6: the Secret has no metadata.name'],
  ])('refuses %j', async (fields, message) => {
    const files = { 'plain.yaml': secret('a', '{a: b}'), 'a.bin': await encrypt('a.bin', Uint8Array.of(255)) };
    expect(await refusal(decrypting({ ...ksops(fields), ...files }))).toContain(message);
  });

  test('is not run by a build that was told neither to decrypt nor to use placeholders', async () => {
    const shown = await refusal(decrypting(await fromEnv('A=b\n'), { encryptedFiles: undefined }));
    expect(shown).toContain('generator.yaml:7: a.env is encrypted, and this build cannot decrypt');
  });

  test('leaves the work to an enabled and installed ksops, until there are keys', async () => {
    const files = await fromEnv('A=built-in\n');
    const printed = secret('db', '{A: program}');
    const home = testFolder({ 'viaduct.ai/v1/ksops/ksops': `#!/bin/sh\necho '${printed}'\n` });
    const operator = { 'enable-alpha-plugins': true };
    const own = async (processEnv, request = {}) => {
      const host = testHost({ operator, processEnv: { SOPS_AGE_KEY: KEY.identity, ...processEnv } });
      return (
        await render({}, { files: treeForPrograms(files), operator, host, encryptedFiles: 'decrypt', ...request })
      ).of('Secret').stringData.A;
    };
    const processEnv = { KUSTOMIZE_PLUGIN_HOME: home };
    expect(await own(processEnv)).toBe('program');
    expect(await own({})).toBe('built-in');
    expect(await own(processEnv, { encryptedFiles: 'placeholders' })).toContain('placeholder');
    expect((await decrypting(files, { operator, processEnv })).of('Secret').stringData.A).toBe('built-in');
    expect(await refusal(decrypting(files, { settings: { sops: 'off' } }))).toContain('is an external program');
  });
});
