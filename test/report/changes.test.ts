import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findField } from '../../src/report/explain/find-field.js';
import { fieldChanges } from '../../src/report/fields/changes.js';
import { changeLines, showLines } from '../../src/report/fields/lines.js';
import { showPath, valueAt } from '../../src/report/fields/paths.js';
import { sameValue } from '../../src/yaml/equal.js';
import { fromValue, toValue } from '../../src/yaml/json.js';
import { readDocuments } from '../../src/yaml/read.js';

const read = (text: string) => readDocuments({ name: 'test.yaml', text })[0];

test.each([
  ['{a: "1.0", b: 0x10}', "{b: 16, a: '1.0'}", []],
  ['{a: 1}', '{a: "1"}', [['a', 1, '1']]],
  [
    '{a: {b: 1}}',
    '{a: {c.d/e: null}}',
    [
      ['a[c.d/e]', undefined, null],
      ['a.b', 1, undefined],
    ],
  ],
  [
    '{l: [a, b, c]}',
    '{l: [x, a, b, d]}',
    [
      ['l[0]', undefined, 'x'],
      ['l[3]', 'c', 'd'],
    ],
  ],
  [
    '{l: [{name: a, v: 1}]}',
    '{l: [{name: b}, {name: a, v: 2}]}',
    [
      ['l[name=b]', undefined, { name: 'b' }],
      ['l[name=a].v', 1, 2],
    ],
  ],
  ['{l: [{name: a}, {name: b}]}', '{l: [{name: b}, {name: a}]}', [['l', ['a', 'b'], ['b', 'a']]]],
  ['{l: [{name: a, v: 1}, {name: a, v: 2}]}', '{l: [{name: a, v: 2}]}', [['l[0]', { name: 'a', v: 1 }, undefined]]],
])('%s against %s', (before, after, expected) => {
  const changes = fieldChanges(read(before), read(after));
  expect(
    changes.map(({ path, before, after }) => [showPath(path), before && toValue(before), after && toValue(after)]),
  ).toEqual(expected);
});

const key = fc.oneof(
  fc.constantFrom('a', 'b', 'name', '0', '__proto__'),
  fc.string({ unit: fc.constantFrom(...'a.[]="\\ /\n') }),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    key,
    fc.nat(2),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3 }),
  ),
}));

test('values that differ have a change, and its printed path leads back to it', () => {
  const property = fc.property(value, value, (a, b) => {
    const [before, after] = [fromValue({ top: a }), fromValue({ top: b })];
    const changes = fieldChanges(before, after);
    expect(changes.length === 0).toBe(sameValue(before, after));
    for (const change of changes.filter((candidate) => candidate.after && !candidate.reordered)) {
      expect(valueAt(after, findField(showPath(change.path), [after]))).toBe(change.after);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 3000 });
});

const POD = read('{labels: {app.kubernetes.io/name: x}, containers: [{name: web, args: [a], ports: [{port: 80}]}]}');

test.each([
  ['labels.app.kubernetes.io/name', 'labels[app.kubernetes.io/name]'],
  ['labels.app\\.kubernetes\\.io/name', 'labels[app.kubernetes.io/name]'],
  ['.labels.["app.kubernetes.io/name"]', 'labels[app.kubernetes.io/name]'],
  ['containers.0.args.0', 'containers[name=web].args[0]'],
  ['containers.[name=web].ports[port=80]', 'containers[name=web].ports[port=80]'],
  ['containers.web', 'containers[name=web]'],
])('the field %s is %s', (typed, path) => {
  expect(showPath(findField(typed, [POD]))).toBe(path);
});

test('a long text shows the lines that changed, with two around them', () => {
  const text = (fifth: string) => fromValue(`1\n2\n3\n4\n${fifth}\n6\n7\n8\n9\n`);
  expect(showLines(changeLines(text('old'), text('new\x1b[2J'), ''), false)).toBe(
    ' …\n 3\n 4\n-old\n+new<U+001B>[2J\n 6\n 7\n …\n',
  );
});
