import { expect, test } from 'vitest';
import { sameValue } from '../../src/yaml/equal.js';
import { fromValue, toValue, writeJson } from '../../src/yaml/json.js';
import { canonicalText, isAmbiguous, resolvePlain } from '../../src/yaml/scalars.js';
import { read, refusal } from './helpers.js';

test.each([
  ['yes', 'string', 'yes'],
  ['1:30', 'string', '1:30'],
  ['1e999', 'string', '1e999'],
  ['2001-02-30', 'string', '2001-02-30'],
  ['2001-01-02T03:04:05', 'string', '2001-01-02T03:04:05'],
  ['0xFFFFFFFFFFFFFFFFF', 'string', '0xFFFFFFFFFFFFFFFFF'],
  ['True', 'bool', 'true'],
  ['~', 'null', 'null'],
  ['012', 'int', '10'],
  ['0o17', 'int', '15'],
  ['-0x1F', 'int', '-31'],
  ['0b-1', 'int', '-1'],
  ['1_000', 'int', '1000'],
  ['18446744073709551615', 'int', '18446744073709551615'],
  ['18446744073709551616', 'float', '18446744073709552000'],
  ['08', 'float', '8'],
  ['1.10', 'float', '1.1'],
  ['1e21', 'float', '1e+21'],
  ['1e-7', 'float', '1e-7'],
  ['2000-02-29', 'timestamp', '2000-02-29T00:00:00Z'],
  ['2001-1-2 3:4:5.10', 'timestamp', '2001-01-02T03:04:05.1Z'],
  ['2001-01-02t03:04:05-02:30', 'timestamp', '2001-01-02T03:04:05-02:30'],
])('%s is a %s that prints as %s', (text, type, canonical) => {
  expect(resolvePlain(text)).toBe(type);
  expect(canonicalText(read(`- ${text}`)[0].items[0])).toBe(canonical);
});

test('a string is ambiguous when any reader would take it for something else', () => {
  const ambiguous = ['', 'y', 'off', 'null', '012', '1e3', '1e999', '1:30', '1:30.5', '1_0', '2001-02-30', '<<', '='];
  expect(ambiguous.filter((text) => !isAmbiguous(text))).toEqual([]);
  expect(['yes!', '1.2.3', '8080:80', '500m', '.', '-', '10.0.0.1', 'v1'].filter(isAmbiguous)).toEqual([]);
});

test('JSON is written as Go writes it', () => {
  const [node] = read('{"🎉": 9007199254740993, "\\uff5e": "<&\\u2028", b: [], a: {x: [1.50, 2001-01-01]}}');
  expect(writeJson(node, { sortKeys: true, goEscapes: true })).toBe(
    '{"a":{"x":[1.5,"2001-01-01"]},"b":[],"\uff5e":"\\u003c\\u0026\\u2028","🎉":9007199254740993}',
  );
  expect(writeJson(node.get('a'), { indent: '  ' })).toBe(JSON.stringify({ x: [1.5, '2001-01-01'] }, null, 2));
});

test('infinity has no JSON', () => {
  expect(refusal(() => writeJson(read('a: 1\nb: .inf')[0])).message).toMatch(/^app.yaml:2: infinity/);
});

test('__proto__ is an ordinary key of a value', () => {
  const value = toValue(fromValue(JSON.parse('{"__proto__":{"a":[1,"1",null,true]}}')));
  expect(JSON.stringify(value)).toBe('{"__proto__":{"a":[1,"1",null,true]}}');
  expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
});

test.each([
  ['{a: 0x10, b: "x"}', 'b: x\na: 16.0', true],
  ['a: 2001-01-01', 'a: "2001-01-01"', true],
  ['a: 1', 'a: "1"', false],
  ['a: 9007199254740993', 'a: 9007199254740992', false],
  ['a: ~', 'b: ~', false],
  ['[1, 2]', '[2, 1]', false],
])('%s equals %s: %s', (left, right, same) => {
  expect(sameValue(read(left)[0], read(right)[0])).toBe(same);
});
