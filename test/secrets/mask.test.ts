import { expect, test } from 'vitest';
import { build } from '../../src/engine/build.js';
import { hide } from '../../src/secrets/mask.js';
import { writeJson } from '../../src/yaml/json.js';
import { commitAll, configMap, kustard } from '../support/cli.js';
import { treeOf } from '../support/engine.js';
import { testFolder, writeTree } from '../support/host.js';

const copy = (source: string, to: string, field: string, options = '{create: true}') =>
  `  - source: {${source}}\n    targets: [{select: {name: ${to}}, fieldPaths: [data.${field}], options: ${options}}]\n`;

/** Each secret is a plain word, so only knowing where it went can hide it. */
function files(round: string) {
  const secret = (name: string, rest: string) => `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\n${rest}`;
  return {
    'all.yaml': [
      configMap('again'),
      configMap('copies', 'data: {url: "db://user@host", open: visible}\n'),
      configMap('hosts', '  annotations: {config.kubernetes.io/local-config: "true"}\ndata: {host: shown}\n'),
      secret('clear', `stringData: {word: ${round}walrus, pair: "user:${round}otter", old: ${round}heron}\n`),
      secret(
        'local',
        `  annotations: {config.kubernetes.io/local-config: "true"}\nstringData: {word: ${round}badger}\n`,
      ),
    ].join('---\n'),
    'secret.env': `TOKEN="${round}marten"\n`,
    'kustomization.yaml': [
      'resources: [all.yaml]\nsecretGenerator: [{name: made, envs: [secret.env]}]\n',
      `patches: [{target: {name: clear}, patch: '[{op: replace, path: /stringData/old, value: ${round}ferret}]'}]\n`,
      'replacements:\n',
      copy('name: clear, fieldPath: stringData.word', 'copies', 'whole'),
      copy(
        'kind: Secret, name: clear, fieldPath: stringData.pair, options: {delimiter: ":", index: 1}',
        'copies',
        'part',
      ),
      copy('name: local, fieldPath: stringData.word', 'copies', 'url', '{delimiter: "@", index: 1}'),
      copy('kind: Secret, name: made, fieldPath: data.TOKEN', 'copies', 'encoded'),
      copy('name: hosts, fieldPath: data.host', 'copies', 'host'),
      copy('name: copies, fieldPath: data.url', 'again', 'url'),
    ].join(''),
  };
}

function expectNoSecret(text: string) {
  expect(text).toContain('(hidden)');
  expect(text).not.toMatch(/walrus|otter|heron|badger|marten|ferret/);
  for (const value of ['amarten', '"amarten"', 'bmarten']) expect(text).not.toContain(btoa(value));
}

test.each(['text', 'json', 'markdown'])('diff hides secrets and their copies in %s', (format) => {
  const root = testFolder({ 'README.md': '' });
  const diff = (...flags: string[]) => kustard(['diff', `--format=${format}`, ...flags], root).stdout;
  commitAll(root);
  writeTree(root, files('a'));
  expectNoSecret(diff());
  expectNoSecret(diff('--from=HEAD'));
  commitAll(root);
  writeTree(root, files('b'));
  expectNoSecret(diff('--from=HEAD'));
});

test.each([
  [['Secret/clear']],
  [['Secret/clear', 'stringData.old']],
  [['Secret/made', 'data']],
  [['ConfigMap/copies', 'data']],
  [['ConfigMap/again']],
])('explain %j hides them', (args) => {
  expectNoSecret(kustard(['explain', '.', ...args], testFolder(files('a'))).stdout);
});

test('other values stay visible', () => {
  const { stdout } = kustard(['explain', '.', 'ConfigMap/copies'], testFolder(files('a')));
  expectNoSecret(stdout);
  expect(stdout).toContain('open: visible');
  expect(stdout).toContain('host: shown');
});

test('a Secret among the items of another object is hidden too', async () => {
  const { objects } = await build({
    files: treeOf({
      './': 'resources: [b.yaml]',
      'b.yaml': 'kind: Bundle\nmetadata: {name: b}\nitems: [{kind: Secret, stringData: {a: walrus}}]',
    }),
    path: '.',
  });
  expect(writeJson(hide(objects[0].doc))).toContain('{"a":"(hidden)"}');
});
