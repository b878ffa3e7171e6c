import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KustardError } from '../../src/diagnostics/error.js';
import { codeFrame } from '../../src/secrets/code-frame.js';
import { showError } from '../../src/secrets/show-error.js';
import { readDocuments } from '../../src/yaml/read.js';
import { refusal } from '../yaml/helpers.js';

const placeOf = (name, text, word) => ({ source: { name, text }, offset: text.indexOf(word) });
const everyFrame = (source) =>
  [...source.text.matchAll(/^/gm)].map(({ index }) => codeFrame({ source, offset: index })).join('\n');

test('an error has its place, a frame, the chain and a hint', () => {
  const text = 'namespace: shop\nresources:\n- deploy.yaml # main\n- ../bsae\ncomponents: [a, "b"]\n';
  const error = new KustardError(
    'no such folder',
    placeOf('app/kustomization.yaml', text, '../'),
    'Did you mean ../base?',
  );
  error.chain.push(placeOf('prod/kustomization.yaml', 'resources:\n- ../app', '../'));
  expect(showError(error)).toBe(`app/kustomization.yaml:4: no such folder
  2 | resources:
  3 | - deploy.yaml
> 4 | - ../bsae
  5 | components: [a, "b"]
included from prod/kustomization.yaml:2
Did you mean ../base?`);
});

test.each([
  [
    'resources:\n- a.yaml\nresources:\n- b.yaml\n',
    '  1 | resources:\n  2 | - a.yaml\n> 3 | resources:\n  4 | - b.yaml',
  ],
  [' resources:\n - a.yaml\nnamespace: shop\n', '  1 |  resources:\n  2 |  - a.yaml\n> 3 | namespace: shop'],
  ['namespace: shop\nnamePrefix: a: b\n', '  1 | namespace: shop\n> 2 | namePrefix: ***'],
])('a kustomization that does not parse still reads well: %j', (text, frame) => {
  expect(codeFrame(refusal(() => readDocuments({ name: 'kustomization.yaml', text })).place)).toBe(frame);
});

test('an inline patch has the line numbers of its file', () => {
  const within = placeOf('kustomization.yaml', 'patches:\n- patch: |-\n    - op: add\n      value: x', '- op');
  const source = { name: 'patch', text: '- op: add\n  value: x', within };
  expect(codeFrame({ source, offset: 0 })).toBe('> 3 | - op: add\n  4 |   value: ***');
});

test('an env file and text inside a Secret have no frame', () => {
  const within = placeOf('a.yaml', 'stringData:\n  patch: |\n    a: b', 'a: b');
  expect(codeFrame({ source: { name: 'a.env', text: 'a: b', secret: true }, offset: 0 })).toBeUndefined();
  expect(codeFrame({ source: { name: 'a.yaml', text: 'a: b', within }, offset: 0 })).toBeUndefined();
});

const SECRETS = [
  [
    'secret.yaml',
    `apiVersion: v1
kind: Secret
metadata:
  name: db # was hunter2
stringData:
  name: hunter2
  quoted: "x
    hunter2: hunter2"
  file: |
    hunter2
    path: hunter2
data: {a: hunter2}
`,
  ],
  ['secret.json', '{"apiVersion": "v1",\n"kind": "Secret",\n"data": {\n"name": "hunter2"}}'],
  ['patch.yaml', '- op: add\n  path: /data/a\n  value: hunter2\n- op: add\n  value:\n    a: hunter2\n'],
  ['values.yaml', 'db:\n  name: hunter2\nresources: [hunter2]\n'],
  [
    'kustomization.yaml',
    `resources:
- https://user:hunter2@example.com/a?ref=1
- https://example.com/a?token=hunter2
secretGenerator:
- name: db
  literals:
  - a=hunter2
  - "b=hunter2: x"
patches:
- patch: |
    stringData:
      a: hunter2
helmCharts:
- valuesInline:
    db: {a: hunter2}
`,
  ],
];

test.each(SECRETS)('no frame of %s shows a secret, whatever typo the file has', (name, text) => {
  expect(everyFrame({ name, text })).not.toContain('hunter2');
  const typo = fc.tuple(fc.nat(text.length), fc.nat(1), fc.constantFrom('', ' ', '\t', '"', "'", ':', '[', '{', '-'));
  fc.assert(
    fc.property(typo, ([at, removed, added]) => {
      const broken = text.slice(0, at) + added + text.slice(at + removed);
      let shown = everyFrame({ name, text: broken });
      try {
        readDocuments({ name, text: broken });
      } catch (error) {
        shown += showError(error);
      }
      expect(shown).not.toContain('hunter2');
    }),
    { seed: 1, numRuns: 600 },
  );
});

test('an alias cannot uncover a secret', () => {
  const text = 'apiVersion: v1\nkind: Secret\nstringData:\n  a: &a hunter2\nmetadata:\n  name: *a\n';
  expect(everyFrame({ name: 'a.yaml', text })).not.toContain('hunter2');
});

test('long lines are clipped, and control characters and further lines cannot forge output', () => {
  const place = placeOf('kustomization.yaml', `resources: [${'a.yaml, '.repeat(100)}]`, 'a.yaml');
  const [first, second, frame] = showError(new KustardError('a\x1b[2J\npanic: b', place)).split('\n');
  expect([first, second]).toEqual(['kustomization.yaml:1: a<U+001B>[2J', '  | panic: b']);
  expect(frame).toMatch(/^> 1 \| resources: \[a.yaml, .{80,100}…$/);
});

test('entries that a stray indent has run together are shown', () => {
  const place = placeOf('kustomization.yaml', 'resources:\n- ../a\n - ../b\n', '../a');
  expect(codeFrame(place)).toBe('  1 | resources:\n> 2 | - ../a\n  3 |  - ../b');
});

test('a huge document is masked whole, and is not read again for its frame', () => {
  const frameOf = (items) =>
    codeFrame(placeOf('a.yaml', `apiVersion: v1\nkind: Pod\nx:\n${'- 1\n'.repeat(items)}`, 'kind'));
  expect(frameOf(10)).toContain('kind: Pod');
  expect(frameOf(600_000)).not.toContain('Pod');
});
