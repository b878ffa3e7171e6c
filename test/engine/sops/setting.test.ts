import { describe, expect, test } from 'vitest';
import { build } from '../../../src/engine/build.js';
import { hide } from '../../../src/secrets/mask.js';
import { writeDocuments } from '../../../src/yaml/write.js';
import {
  containerOf,
  deployment,
  inline,
  object,
  refusal,
  render,
  treeOf,
  withSettings,
} from '../../support/engine.js';
import { installed, testFolder, testHost } from '../../support/host.js';
import { DATA_ONLY, decrypting, encrypt, hasSops, KEY, secret, treeForPrograms } from '../../support/sops.js';

const ALL = withSettings({ sops: 'all' });
const CHART = {
  'charts/db/Chart.yaml': 'apiVersion: v2\nname: db\nversion: 1.0.0\n',
  'charts/db/values.yaml': 'db: {port: 1, gone: 1}\n',
  'charts/db/templates/a.yaml': `${inline(object('ConfigMap', 'chart'))}data:
  all: {{ toJson .Values.db | quote }}
  {{ if .Values.fail }}{{ fail (upper .Values.db.login) }}{{ end }}
`,
};

async function everyKind(settings = ALL) {
  return {
    './': {
      ...settings,
      resources: ['web.yaml', 'a.yaml'],
      patches: [{ path: 'patch.yaml' }],
      configMapGenerator: [{ name: 'c', envs: ['a.env'], files: ['a.txt'] }],
      secretGenerator: [{ name: 's', files: ['b.txt'] }],
    },
    'web.yaml': deployment('web'),
    'a.yaml': await encrypt('a.yaml', inline(object('Login', 'a', { data: { word: 'hunter2' } })), DATA_ONLY),
    'patch.yaml': await encrypt('a.yaml', inline(deployment('web', { args: ['hunter2'] })), [
      '--encrypted-regex',
      'args',
    ]),
    'a.env': await encrypt('a.env', 'A="hunter2"\n'),
    'a.txt': await encrypt('a.txt', 'hunter2'),
    'b.txt': await encrypt('b.txt', 'hunter2'),
  };
}

describe.skipIf(!hasSops)('the setting sops', () => {
  test('all decrypts resources, patches and the files of generators', async () => {
    const { of, text, warnings } = await decrypting(await everyKind());
    expect(of('Login')).toEqual(object('Login', 'a', { data: { word: 'hunter2' } }));
    expect(containerOf(of('Deployment')).args).toEqual(['hunter2']);
    expect(of('ConfigMap').data).toEqual({ A: 'hunter2', 'a.txt': 'hunter2' });
    expect(of('Secret').data).toEqual({ 'b.txt': btoa('hunter2') });
    expect([text.includes('sops'), warnings]).toEqual([false, []]);
  });

  test('clear text is secret in every kind, and enters no cache, not even by way of a function', async () => {
    const cached = [];
    const cache = { documents: (_, bytes, parse) => cached.push(Buffer.from(bytes).toString()) && parse() };
    const operator = { 'enable-alpha-plugins': true, 'enable-exec': true };
    const annotations = { 'config.kubernetes.io/function': 'exec: {path: cat}' };
    const files = await everyKind({
      ...ALL,
      transformers: [inline(object('Cat', 'a', { metadata: { annotations } }))],
    });
    const host = testHost({ operator, processEnv: { SOPS_AGE_KEY: KEY.identity } });
    const { objects } = await build({
      files: treeForPrograms(files),
      path: '.',
      operator,
      host,
      cache,
      encryptedFiles: 'decrypt',
    });
    expect(writeDocuments(objects.map(({ doc }) => doc)).match(/hunter2/g)).toHaveLength(4);
    expect(writeDocuments(objects.map(({ doc }) => hide(doc)))).not.toMatch(/hunter2|aHVudGVyMg/);
    expect(cached.join()).toContain('ENC[');
    expect(cached.join()).not.toContain('hunter2');
  });

  test('an exec plugin, whose configuration lies on the disk, is given no clear text in it', async () => {
    const config = await encrypt('a.yaml', inline(object('Tool', 'a', { data: { a: 'b' } })), DATA_ONLY);
    const files = { './': { ...ALL, generators: ['a.yaml'] }, 'a.yaml': config };
    const shown = await refusal(decrypting(files, { operator: { 'enable-alpha-plugins': true } }));
    expect(shown).toContain('a.yaml:1: the configuration of the plugin Tool holds decrypted text');
  });

  test('an error in clear text shows none of it', async () => {
    const files = {
      './': { ...ALL, resources: ['a.txt'] },
      'a.txt': await encrypt('a.txt', 'a: hunter2\n b: hunter2'),
    };
    expect(await refusal(decrypting(files))).toMatch(/^a.txt:2: (?!.*hunter2)/s);
  });

  test('substitute does not name what looks like a variable in clear text', async () => {
    const files = {
      './': { resources: ['a.yaml'], ...withSettings({ sops: 'all', substitute: 'true' }) },
      'a.yaml': await encrypt('a.yaml', secret('a', '{a: "pw${HUNTER}"}'), DATA_ONLY),
    };
    const shown = await refusal(decrypting(files));
    expect(shown).toContain('names a variable that is not set');
    expect(shown).not.toContain('HUNTER');
  });

  test.each(['generators', 'off'])('%s warns once for each file whose ciphertext is deployed', async (sops) => {
    const files = await everyKind(withSettings({ sops }));
    const { warnings } = await build({ files: treeOf(files), path: '.' });
    const found = warnings.filter(({ code }) => code === 'ciphertext');
    const names = found.map(({ place }) => place.source.name);
    expect(names.sort()).toEqual(['a.env', 'a.txt', 'a.yaml', 'b.txt', 'patch.yaml']);
    expect(found[0].message).toContain(`the setting sops is ${sops}`);
  });

  test('a kind that is decrypted in the cluster stays as it is, without a key or a warning', async () => {
    const text = inline(object('SopsSecret', 'a', { data: { a: 'b' } }, 'isindir.github.com/v1alpha3'));
    const files = { './': { ...ALL, resources: ['a.yaml'] }, 'a.yaml': await encrypt('a.yaml', text, DATA_ONLY) };
    const { objects, warnings } = await render(files);
    expect([objects[0].data.a.slice(0, 4), objects[0].sops.age.length, warnings]).toEqual(['ENC[', 1, []]);
  });

  test('a file that only speaks of ciphertext is left alone', async () => {
    const files = { './': { ...ALL, resources: ['a.yaml'] }, 'a.yaml': secret('a', '{a: "ENC[AES256_GCM,data:…]"}') };
    expect((await render(files)).of('Secret').stringData.a).toBe('ENC[AES256_GCM,data:…]');
  });

  describe.skipIf(!installed('helm'))('with Helm values', () => {
    const withValues = async (valuesInline) => ({
      './': { ...ALL, helmCharts: [{ name: 'db', valuesInline, additionalValuesFiles: ['a.yaml', 'b.yaml'] }] },
      'a.yaml': await encrypt('a.yaml', 'db: {login: hunter2, port: 2, "on": "yes"}\n'),
      'b.yaml': 'db: {port: 3, gone: null, tls: yes}\n',
      ...CHART,
    });
    const operator = { 'enable-helm': true };

    test('helm gets them in order, and never from the disk', async () => {
      const spy = '#!/bin/sh\ngrep -rq hunter2 . && exit 9\nexec helm "$@"\n';
      const spying = { ...operator, 'helm-command': `${testFolder({ spy })}/spy` };
      const { of } = await decrypting(await withValues({ db: { user: 'a' } }), { operator: spying });
      expect(JSON.parse(of('ConfigMap').data.all)).toEqual({
        login: 'hunter2',
        port: 3,
        user: 'a',
        on: 'yes',
        tls: true,
      });
    });

    test("helm's words, which may quote them in any form, are left out of an error", async () => {
      const shown = await refusal(decrypting(await withValues({ fail: true }), { operator }));
      expect(shown).toContain('templates/a.yaml');
      expect(shown).not.toMatch(/hunter2/i);
    });

    test('a review gives helm placeholders', async () => {
      const request = { operator, host: testHost({ operator }), encryptedFiles: 'placeholders' };
      const { of } = await render(await withValues({}), request);
      expect(JSON.parse(of('ConfigMap').data.all)).toMatchObject({
        login: expect.stringContaining('placeholder'),
        port: 3,
      });
    });
  });
});
