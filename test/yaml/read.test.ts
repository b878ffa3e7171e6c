import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { showPlace } from '../../src/diagnostics/place.js';
import { reprint } from '../../src/quirks/reprint.js';
import { toValue } from '../../src/yaml/json.js';
import { readOrdinary } from '../../src/yaml/read/block.js';
import { TreeBuilder } from '../../src/yaml/read/builder.js';
import { readWithLibrary } from '../../src/yaml/read/library.js';
import { writeDocuments } from '../../src/yaml/write.js';
import { awkwardValue, hasKustomize, kustomize, read, refusal, values } from './helpers.js';

const AS_KUSTOMIZE = [
  ['x: "a\nb"', 'a b'],
  ['x:\n  y: [a,\nb,\n]', { y: ['a', 'b'] }],
  ['x: "a"#b', 'a'],
  ['x:\n|\n a\n', 'a\n'],
  ['x: a\n  - b\n\n  c', 'a - b\nc'],
  ['x: "a \\\n  b\\x41\\N"', 'a bA\u0085'],
  ["x: 'a \u2028 b''s'", "a\u2028b's"],
  ['x: |+2\n   a\n\n', ' a\n\n'],
  ['x: >\n  a\n  b\n\n  c\n', 'a b\nc\n'],
  ['x: >\n  a\n    b\n  c\n', 'a\n\n  b\nc\n'],
  ['x: >2\n    a\n  b\n\n  c\n', '  a\nb c\n'],
  ['x: {a: , b, c: ~, d: [e: f]}', { a: '', b: '', c: null, d: [{ e: 'f' }] }],
  ['x: [!foo 12, !!str 1, !!int "12", !!float 1, ! 12, !!binary aGk=]', ['12', '1', 12, 1, 12, 'hi']],
  ['a: &a {p: 1, q: 1}\nx: {q: 3, <<: [{p: 2}, *a]}', { p: 2, q: 3 }],
  ['x:\n  ? long\n  : &v value\n  &k key: *v', { long: 'value', key: 'value' }],
  ['x: [? a : b, ?c]', [{ a: 'b' }, { c: '' }]],
];

/** The values after kustomize's reprinting, which is all that the oracle shows. */
const asLoaded = (text) => read(text).map((document) => toValue(reprint(document)));

describe('values', () => {
  test.each(AS_KUSTOMIZE)('%j', (text, value) => {
    expect(asLoaded(text)[0].x).toEqual(value);
  });

  test.skipIf(!hasKustomize)('are those that kustomize gives', () => {
    const object = ([text], index) =>
      `apiVersion: v1\nkind: X\nmetadata: {name: n${100 + index}}\n${text.replace(/\n?$/, '\n')}`;
    const text = AS_KUSTOMIZE.map(object).join('---\n');
    // kustomize loses U+0085 when it prints.
    const input = text.replace('\\N', '');
    expect(asLoaded(input)).toEqual(values(kustomize({ 'kustomization.yaml': 'resources: [a]', a: input })));
  });

  test('stay as written where the text is no resource', () => {
    expect(values('a: {b: }\nc: >\n  a\n   b\n')).toEqual([{ a: { b: null }, c: 'a\n b\n' }]);
  });

  test.each(['a: |\n  x', '? a\n: |\n  x'])('a block at the end of a file gains no line break: %j', (text) => {
    expect(values(text)).toEqual([{ a: 'x' }]);
  });

  test('an alias shares its node', () => {
    const [map] = read('a: &a [1]\nb: *a');
    expect(map.get('b')).toBe(map.get('a'));
  });

  test('keys are text', () => {
    expect(read('5432: a\ntrue: b\n__proto__: c\n"<<": d')[0].keys).toEqual(['5432', 'true', '__proto__', '<<']);
  });

  test('any JSON is read', () => {
    const text = '\t{"a"\n\t:"\\/\\ud83c\\udf89\x7f",\t"b":[1,{"c":null}]}';
    expect(values(text)).toEqual([JSON.parse(text)]);
  });
});

describe('streams', () => {
  const text = '# top\n---\n---\na: |\n  x\n...\n--- # next\n\nb: [1,\n  2]\n---\n';

  test.each([
    ['LF', text],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['byte order marks', text.replace('a:', '\ufeffa:').replace('--- #', '\ufeff--- #')],
  ])('with %s give the same values and lines', (_, saved) => {
    expect(values(saved)).toEqual([{ a: 'x\n' }, { b: [1, 2] }]);
    const two = read(saved)[1].get('b').items[1];
    expect([showPlace(two), saved[two.offset]]).toEqual(['app.yaml:10', '2']);
  });
});

describe('errors', () => {
  test.each([
    ['a: 1\nb: hunter2: x', 2, 'colon and a space'],
    ['a:\n\tb: hunter2', 2, 'tab'],
    ['a:\n-\thunter2', 2, 'tab'],
    ['a:\n    b: 1\n  c: hunter2', 3, 'line up'],
    ['a: hunter2\n  b: 1', 2, 'part of the value'],
    ['a: 1\nhunter2\nb: 1', 2, 'expected a key'],
    ['a: 1\n- hunter2', 2, 'list item'],
    ['a: 1\nb: "hunter2\nc: 1\n', 2, 'never closed'],
    ['a: "hunter2\nb: 1\nc: "x"\n', 1, 'closes only on a later one'],
    ['a: [hunter2\nb: 1\nc: 2', 1, 'never closed'],
    ['a: "hunter2\\q"', 1, 'backslash'],
    ['a: "x" hunter2', 1, 'more text'],
    ['a: @hunter2', 1, 'cannot start'],
    ['a: *hunter2', 1, 'no anchor'],
    ['a: &hunter2 [*hunter2]', 1, 'no anchor'],
    ['a: &x 1\n---\nb: *x', 3, 'no anchor'],
    ['a: {{ hunter2 }}', 1, 'key is a map'],
    ['a: !!int hunter2', 1, 'tag'],
    ['<<: hunter2', 1, 'takes a map'],
    ['a: 1\nb: hunter2\x1b', 2, 'U+001B'],
    ['a: 1\n--- hunter2\n', 2, '---'],
    ['a: 1\n...\nb: hunter2', 3, 'after the end'],
    ['? a\n: "hunter2\\q"', 2, 'backslash'],
    ['a: 1\nb: 2\na: hunter2', 3, 'the key a is repeated; it is also on line 1'],
    [' a: 1\nb: hunter2', 2, 'indented less'],
  ])('%j', (text, line, cause) => {
    const { message, hint } = refusal(() => read(text));
    expect(message).toMatch(`app.yaml:${line}: `);
    expect(message).toContain(cause);
    expect(message + hint).not.toContain('hunter2');
  });

  test('what kustomize skips in a kustomization can be passed over, and is reported once', () => {
    const skipped = [];
    const onSkipped = (error) => skipped.push(showPlace(error.place));
    expect(values(' a: 1\n b: 2\n a: 3\nc: 4', { onSkipped })).toEqual([{ a: 3, b: 2 }]);
    expect(values('x: {a: 1, a: 2}\n? y\n: 1', { onSkipped })).toEqual([{ x: { a: 2 }, y: 1 }]);
    expect(skipped).toEqual(['app.yaml:3', 'app.yaml:4', 'app.yaml:1']);
  });
});

describe('limits', () => {
  const levels = (make) => Array.from({ length: 300 }, (_, n) => `a${n + 1}: &a${n + 1} ${make(`*a${n}`)}`).join('\n');

  test.each([
    ['brackets', '['.repeat(50_000), 'max-nesting'],
    ['dashes', '- '.repeat(50_000), 'max-nesting'],
    ['brackets in rare syntax', `? a\n: ${'['.repeat(50_000)}`, 'max-nesting'],
    ['aliases that nest', `a0: &a0 x\n${levels((alias) => `[${alias}]`)}`, 'max-nesting'],
    ['aliases that multiply', `a0: &a0 x\n${levels((alias) => `[${alias}, ${alias}]`)}`, 'max-alias-nodes'],
    ['aliases of a long text', `a: &a ${'x'.repeat(1e6)}\nb: [${'*a,'.repeat(100)}]`, 'max-alias-nodes'],
    ['a huge document in rare syntax', `? a\n: [${'a,'.repeat(200_000)}]`, 'too large'],
  ])('stop %s', (_, text, limit) => {
    expect(refusal(() => read(text)).message).toContain(limit);
  });

  test('the caller sets them and words the error', () => {
    const onLimit = (name, place) => {
      throw new Error(`${name} at ${showPlace(place)}`);
    };
    expect(values('a:\n  b: 1', { maxNesting: 2, onLimit })).toHaveLength(1);
    expect(() => read('a:\n  b: []', { maxNesting: 2, onLimit })).toThrow('max-nesting at app.yaml:2');
  });
});

describe('the fast reader agrees with the yaml package', () => {
  const layout = fc.record({
    indent: fc.integer({ min: 2, max: 5 }),
    indentSeq: fc.boolean(),
    lineWidth: fc.constantFrom(0, 20),
    minContentWidth: fc.constant(0),
    collectionStyle: fc.constantFrom('any', 'flow'),
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL', 'BLOCK_FOLDED'),
    defaultKeyType: fc.constant('PLAIN'),
  });
  const readWith = (reader, text) => {
    const builder = new TreeBuilder({ name: 'a', text }, {});
    const node = reader({ text, start: 0, afterMarker: false }, builder);
    return node && writeDocuments([node]);
  };
  // Where go-yaml and YAML 1.2 part: other line breaks, ? and : in brackets, tabs in indents, lines of blanks.
  const DISPUTED = /[^\n -~é]|[?]|<<|---|\.\.\.|^ +$|[ [{]:/m;

  test('on values, types, styles and order', () => {
    let compared = 0;
    fc.assert(
      fc.property(awkwardValue, layout, (value, options) => {
        const text = stringify({ value }, options);
        if (DISPUTED.test(text) || /\.inf/.test(text) || parseAllDocuments(text)[0].errors.length > 0) return;
        compared++;
        expect(readWith(readOrdinary, text)).toBe(readWith(readWithLibrary, text));
      }),
      { seed: 1, numRuns: 5000 },
    );
    expect(compared).toBeGreaterThan(1000);
  });
});
