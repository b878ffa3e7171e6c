import { expect, test } from 'vitest';
import { createParseCache } from '../../../src/sources/cache/parse-cache.js';
import { readDocuments } from '../../../src/yaml/read.js';

function load(cache, name, text) {
  const source = { name, text };
  const tally = { values: 0, most: 1e6 };
  const parse = () => ({ source, documents: readDocuments(source, { tally }), values: tally.values });
  return cache.documents(name, Buffer.from(text), parse);
}

test('a file is parsed again only when its name or its bytes differ', () => {
  const cache = createParseCache(1e6);
  const first = load(cache, 'a', 'b: 1');
  expect(load(cache, 'a', 'b: 1')).toBe(first);
  for (const [name, text] of [
    ['a', 'b: 2'],
    ['c', 'b: 1'],
    ['', 'ab: 1'],
  ])
    expect(load(cache, name, text)).not.toBe(first);
  expect([cache.hits, cache.misses]).toEqual([1, 4]);
});

test.each([0, 5000])('it stays within %d bytes', (maxBytes) => {
  const cache = createParseCache(maxBytes);
  for (let round = 0; round < 2; round++) for (let n = 0; n < 50; n++) load(cache, 'a', `b: ${n}`);
  expect(cache.bytes).toBeLessThanOrEqual(maxBytes);
  expect(cache.hits).toBe(0);
});
