import fc from 'fast-check';
import { expect, test } from 'vitest';
import { apply, object } from '../support/engine.js';

const TEXTS = [
  '# head\na: old # beside\nb: "old"\nn: 1\nlist:\n  - name: x\n    v: old\n  # between\n  - name: y\n    v: old\nm: {k: old}\n# foot\n',
  'a: &one old\nb: *one\nn: 1\nlist: [{name: x, v: old}]\nm:\n  k: |\n    old\n',
  'a: >\n  old\n    deeper\nb: old\nn: 1\nlist: [{name: x, v: old}]\nm: {}\n---\nlater: 1\n',
  '{"a": "old", "b": "old", "n": 1, "list": [{"name": "x", "v": "old"}], "m": {"k": null}}',
];
const PATHS = [
  'a',
  'b',
  'n',
  'm',
  'm.k',
  'm.new',
  'made.deep',
  'list.[name=x].v',
  'list.[name=z].v',
  'list.0.name',
  'list.*.v',
];
const SOURCES = [
  ...['new', 'x', '2', 'true', '', 'a: b', 'two\nlines', 'link0x0x'].map((sourceValue) => ({ sourceValue })),
  { source: { name: 'made' } },
  { source: { name: 'c', fieldPath: 'data.two' } },
  { source: { name: 'c', fieldPath: 'data.other' } },
];

// A traced build prints the text after each write, as kustomize does.
test('many writes into one text give what they give one by one', async () => {
  const write = fc.tuple(...[SOURCES, ['one', 'one', 'one', 'two'], PATHS].map((all) => fc.constantFrom(...all)));
  let built = 0;
  const property = fc.asyncProperty(
    fc.constantFrom(...TEXTS),
    fc.array(write, { minLength: 3, maxLength: 7 }),
    async (text, writes) => {
      const replacements = writes.map(([source, key, path]) => ({
        ...source,
        targets: [{ select: { name: 'c' }, fieldPaths: [`data.${key}.${path}`], options: { create: true } }],
      }));
      const objects = [object('ConfigMap', 'c', { data: { one: text, two: text, other: 'other' } })];
      const [together, singly] = await Promise.all(
        [false, true].map((trace) =>
          apply(objects, { configMapGenerator: [{ name: 'made' }], replacements }, { trace }).then(
            (result) => [result.text, result.warnings.toSorted()],
            (error) => error.message,
          ),
        ),
      );
      expect(together).toEqual(singly);
      if (Array.isArray(together)) built++;
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 200 });
  expect(built).toBeGreaterThan(100);
});
