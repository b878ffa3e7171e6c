import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { fromValue } from '../../src/yaml/json.js';
import { ListNode, MapNode, mapNode, Scalar, stringNode } from '../../src/yaml/tree.js';
import { writeDocuments } from '../../src/yaml/write.js';
import { awkwardValue, read, refusal, values } from './helpers.js';

const rewrite = (text) => writeDocuments(read(text));

test('output looks like input', () => {
  const text = `z: plain
"quoted key": 'single'
empty:
list:
- "double"
- a: 0755
  b: [x, 'y', {c: 1.10}]
- - ~
  - {}
script: |
  one

    two
arn: >-
  ${'long '.repeat(40)}line
kept: |2+
   indented

---
id: 9007199254740993
`;
  expect(rewrite(text)).toBe(text);
});

test.each([
  ['a: yes', 'a: "yes"'],
  ['on: 1:30', '"on": "1:30"'],
  ['80: =', '"80": "="'],
  ['a: 2001-01-01', 'a: "2001-01-01"'],
  ['a: [1_000, 0b11, -0x1F, 0x1F, 1.2345678901234567e18]', 'a: [1000, 3, -31, 0x1F, 1234567890123456800]'],
  ['a: !!int "1"', 'a: 1'],
  ['a: x\n\n  y', 'a: |-\n  x\n  y'],
  ['{"a": {"b": [1]}}', '"a":\n  "b":\n  - 1'],
])('meaning comes first: %j', (text, written) => {
  expect(rewrite(text)).toBe(`${written}\n`);
});

test('the type rules over the style', () => {
  expect(writeDocuments([mapNode([['a', new Scalar('3', 'int', 'double', undefined, 0)]])])).toBe('a: 3\n');
});

test('an empty map that gains entries, and brackets around a block of text, become blocks', () => {
  const [empty, flow] = read('- {}\n- {a: b}')[0].items;
  const node = mapNode([
    ['x', empty.set('a', stringNode('b'))],
    ['z', flow.set('c', stringNode('d\n', undefined, 'literal'))],
  ]);
  expect(writeDocuments([node])).toBe('x:\n  a: b\nz:\n  a: b\n  c: |\n    d\n');
});

test('a value that Kubernetes cannot take is refused', () => {
  expect(refusal(() => rewrite('a: .nan')).message).toMatch('app.yaml:1: infinity and NaN');
});

test('very long keys read back', () => {
  const key = 'é'.repeat(1100);
  const value = { [key]: { [key]: [{ [key]: 1 }] } };
  for (const flow of [false, true]) {
    const text = writeDocuments([
      mapNode([
        [
          'a',
          restyle(
            fromValue(value),
            () => 'plain',
            () => flow,
          ),
        ],
      ]),
    ]);
    expect([parse(text).a, values(text)[0].a]).toEqual([value, value]);
  }
});

function restyle(node, style, flow) {
  if (node.kind === 'scalar') return new Scalar(node.text, node.type, style(), undefined, 0);
  const child = (value) => restyle(value, style, flow);
  if (node.kind === 'list') return new ListNode(node.items.map(child), undefined, 0, flow());
  return new MapNode(node.keys, node.values.map(child), undefined, 0, flow());
}

test('any value in any style reads back the same under YAML 1.1, YAML 1.2 and our reader', () => {
  const styles = fc.infiniteStream(fc.constantFrom('plain', 'single', 'double', 'literal', 'folded'));
  fc.assert(
    fc.property(awkwardValue, styles, fc.infiniteStream(fc.boolean()), (value, style, flow) => {
      const node = restyle(
        fromValue(value),
        () => style.next().value,
        () => flow.next().value,
      );
      const text = writeDocuments([mapNode([['value', node]])]);
      expect(values(text)[0]).toEqual({ value });
      expect(parse(text)).toEqual({ value });
      // The package alone takes a lone dot and a bare exponent for YAML 1.1 numbers.
      if (!/(?<![\w.])(?:\._*|\.?_*e[-+]?\d+)(?![\w.])/.test(text))
        expect(parse(text, { version: '1.1' })).toEqual({ value });
    }),
    { seed: 1, numRuns: 4000 },
  );
});
