import { expect, test } from 'vitest';
import { KustardError } from '../../../src/diagnostics/error.js';
import { codeFrame } from '../../../src/secrets/frame/code-frame.js';
import { showError } from '../../../src/secrets/show-error.js';
import { readDocuments } from '../../../src/yaml/read.js';
import { refusal as failure, render } from '../../support/engine.js';
import { refusal } from '../../yaml/helpers.js';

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
  ['namespace: shop\nnamePrefix: a: b\n', '  1 | namespace: shop\n> 2 | namePrefix: a: b'],
])('a kustomization that does not parse still reads well: %j', (text, frame) => {
  expect(codeFrame(refusal(() => readDocuments({ name: 'kustomization.yaml', text })).place)).toBe(frame);
});

const DEPLOYMENT = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n';
const faultyLine = (name, text, word) => codeFrame(placeOf(name, text, word)).match(/^> +\d+ \| *(.*)$/m)[1];

test('an indent slip in an inline patch is shown among the lines of its file', async () => {
  const kustomization = `resources: [app.yaml]
secretGenerator:
- name: db
  literals: [a=b]
patches:
- patch: |-
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      replicas: 2
       paused: true
`;
  const shown = await failure(render({ './': kustomization, 'app.yaml': DEPLOYMENT }));
  expect(shown).toContain('  12 |       replicas: 2\n> 13 |        paused: true\n');
});

test.each([
  ['a.yaml', `${DEPLOYMENT}  containers:\n  - name: a\n     `, 'imagePullPolicy: Always'],
  ['a.yaml', `${DEPLOYMENT}  env:\n  - name: LEVEL\n   `, 'value: debug'],
  ['a.yaml', `${DEPLOYMENT}  `, 'image: example.com:5000/web@sha256:0a1b'],
  ['a.yaml', 'kind: Secret\n---\napiVersion: v1\nkind: ConfigMap\ndata:\n  ', 'level: debug'],
  ['a.yaml', `${DEPLOYMENT}  refs:\n  - kind: Secret\n     `, 'name: tls'],
  ['kustomization.yaml', 'secretGenerator:\n- literals: [a=b]\n  options:\n    ', 'imutable: true'],
  ['patch.yaml', '- op: add\n  path: /spec/replicas\n ', 'value: 3'],
  ['kustomization.yaml', 'resources:\n', '- https://example.com/a//b?ref=v3&timeout=9'],
  ['kustomization.yaml', 'resources:\n', '- git@example.com:a/b?ref=v3'],
  [
    'kustomization.yaml',
    'replacements:\n- sourceValue: a\n  targets:\n  - fieldPaths:\n    ',
    '- spec.env.[name=A].value',
  ],
  ['kustomization.yaml', 'replacements:\n- source: {kind: Secret}\n  targets:\n  ', '- fieldPaths: [spec.a]'],
  ['kustomization.yaml', 'secretGenerator:\n- literals: [a=b]\n- files:\n  ', '- tls.key=certs/a.pem'],
  ['kustomization.yaml', 'helmCharts:\n- valuesInline: {a: b}\n  ', 'version: 1.2.3'],
  ['kustomization.yaml', 'patches:\n- target: {kind: Secret}\n- target:\n    ', 'labelSelector: app=web'],
])('%s shows what is no secret: %j %s', (name, before, line) => {
  expect(faultyLine(name, before + line, line)).toBe(line);
});

test.each([
  ['a.yaml', `${DEPLOYMENT}  env:\n  - name: DB_PASSWORD\n    `, 'value: x', 'value: ***'],
  ['a.yaml', `${DEPLOYMENT}  args:\n  - --token\n  `, '- x1', '- ***'],
  ['a.yaml', `${DEPLOYMENT}  `, 'auth: {user: a, password: x}', 'auth: {user: a, password: ***'],
  ['a.yaml', `${DEPLOYMENT}  `, 'url: postgres://a:x@db/shop', 'url: postgres://***@db/shop'],
  ['a.yaml', 'apiVersion: v1\nkind: Secrte\ndtaa:\n', 'name: x', 'name: ***'],
  ['values.yaml', 'kind: DaemonSet\ndb:\n  ', 'login: x', 'login: ***'],
  ['(helm template web)', `${DEPLOYMENT}  `, 'login: x', 'login: ***'],
  [
    'kustomization.yaml',
    'resources:\n',
    '- https://example.com/a?ref=v3&sig=x',
    '- https://example.com/a?ref=v3&sig=***',
  ],
  ['kustomization.yaml', 'replacements:\n', '- sourceValue: x', '- sourceValue: ***'],
  ['kustomization.yaml', 'helmCharts:\n- valuesInline:\n', 'login: x', 'login: ***'],
])('%s masks what may be one: %j %s', (name, before, line, shown) => {
  expect(faultyLine(name, before + line, line)).toBe(shown);
});

test('a secret place, an env file and text within either have no frame', () => {
  const place = placeOf('a.yaml', `${DEPLOYMENT}  a: b`, 'a: b');
  const env = { source: { name: 'a.env', text: 'a: b', secret: true }, offset: 0 };
  for (const secret of [{ ...place, secret: 'value' }, env]) {
    expect(codeFrame(secret)).toBeUndefined();
    expect(codeFrame({ source: { name: 'a.yaml', text: 'a: b', within: secret }, offset: 0 })).toBeUndefined();
  }
});

test('an invisible character is named, in a Secret too', () => {
  expect(faultyLine('a.yaml', `${DEPLOYMENT}  a: b\u200b`, 'a: b')).toBe('a: b<U+200B zero-width space>');
  expect(faultyLine('a.yaml', 'kind: Secret\ndata:\n \u00a0a: b', 'a: b')).toBe('<U+00A0 no-break space>a: ***');
  expect(showError(new KustardError('no field a\u00a0'))).toBe('no field a<U+00A0 no-break space>');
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

test('a huge document has no frame', () => {
  const frameOf = (items) =>
    codeFrame(placeOf('a.yaml', `apiVersion: v1\nkind: Pod\nx:\n${'- 1\n'.repeat(items)}`, 'kind'));
  expect(frameOf(10)).toContain('kind: Pod');
  expect(frameOf(600_000)).toBeUndefined();
});
