import { expect, test } from 'vitest';
import { rewriteEmbeddedYaml } from '../../src/quirks/go-yaml/rewrite.js';
import { stringNode } from '../../src/yaml/tree.js';
import { hasKustomize, kustomize, read, values } from '../yaml/helpers.js';

function put(node, [step, ...rest], value) {
  if (step === undefined) return stringNode(value);
  if (node.kind === 'list') return node.withItems(node.items.with(+step, put(node.items[+step], rest, value)));
  return node.set(step, put(node.get(step), rest, value));
}

function rewrite(text, path, value) {
  const [first] = read(text);
  return rewriteEmbeddedYaml(text, first, put(first, path.split('.'), value));
}

const CONFIG = `# Title

# About the server
server:   # main
    host: unset # set by kustomize
    ports: [ 80,443 ]

    # Timeouts
    timeouts:
        read: 5s
        # write: 5s

    name: 'shop'
defaults: &defaults
    retries: 3
jobs:
    # nightly
    - name: "backup"
      <<: *defaults
      script: |  # shell
          cd /srv
            run

    - note: >
          folded
          text
      text: ${'long '.repeat(30)}
        line
      peers: [
        a, # first
        http://b
      ]

# The end
`;

const CASES = [
  [CONFIG, 'server.host', 'db'],
  [CONFIG, 'server.host', '5432'],
  [CONFIG, 'server.host', 'a: b'],
  [CONFIG, 'server.host', 'two\nlines 🎉'],
  [CONFIG, 'server.host', ' two\nlines\n'],
  [CONFIG, 'server.name', "it's"],
  [CONFIG, 'server.ports.0', 'http'],
  [CONFIG, 'server.timeouts.write', '9s'],
  [CONFIG, 'jobs.0.script', 'true'],
  [CONFIG, 'jobs.1.peers.0', ''],
  [CONFIG.replaceAll('\n', '\r\n'), 'server.host', 'db'],
  ['---\n# first\na: &a x\nb: *a\nc: !secret d\n', 'a', 'y'],
  ['a: {}\nb:\n', 'a.c', 'd'],
  [`? ${'k'.repeat(130)}\n: [1] # one\na: b\n`, 'a', 'c'],
];

test('comments and styles are kept, and the layout is that of kustomize', () => {
  const text = '# top\na:   # why\n    - x # one\n\n    - "y"\n    # end\n\nb: {c:  1}\n';
  expect(rewrite(text, 'a.1', 'z')).toEqual({
    text: '# top\na: # why\n- x # one\n- "z"\n# end\n\nb: {c: 1}',
    keptDocuments: false,
  });
});

test('later documents stay as they were written', () => {
  expect(rewrite('a:   x\n---\nb:   [1 ]\n', 'a', 'y')).toEqual({ text: 'a: y\n---\nb:   [1 ]', keptDocuments: true });
  expect(rewrite('a: x\n---\n', 'a', 'y')).toEqual({ text: 'a: y', keptDocuments: false });
});

test('an edit below an alias or a merge changes only that place', () => {
  const text = 'a: &a {b: x}\nc: *a\nd:\n  <<: *a\n';
  expect(values(rewrite(text, 'c.b', 'y').text)).toEqual([{ a: { b: 'x' }, c: { b: 'y' }, d: { b: 'x' } }]);
  expect(values(rewrite(text, 'd.b', 'y').text)).toEqual([{ a: { b: 'x' }, c: { b: 'x' }, d: { b: 'y' } }]);
});

test.skipIf(!hasKustomize)('the text is that of kustomize, to the byte', () => {
  const data = Object.fromEntries(
    CASES.flatMap(([text, , value], n) => [
      [`text${n}`, text],
      [`value${n}`, value],
    ]),
  );
  const replacements = CASES.map(([, path], n) => ({
    source: { kind: 'ConfigMap', fieldPath: `data.value${n}` },
    targets: [{ select: { kind: 'ConfigMap' }, fieldPaths: [`data.text${n}.${path}`], options: { create: true } }],
  }));
  const [built] = values(
    kustomize({
      'kustomization.yaml': JSON.stringify({ resources: ['a'], replacements }),
      a: JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data }),
    }),
  );
  expect(CASES.map((edit) => rewrite(...edit).text)).toEqual(CASES.map((_, n) => built.data[`text${n}`]));
});
