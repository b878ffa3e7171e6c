import { describe, expect, test } from 'vitest';
import { hasKustomize } from '../yaml/helpers.js';
import { compare, isFault } from './compare.js';
import { generateTree } from './generate/index.js';
import { filesOf } from './tree.js';

const TREES = 200;

test('a seed always gives the same tree', () => {
  expect(filesOf(generateTree(7))).toEqual(filesOf(generateTree(7)));
  expect(filesOf(generateTree(7))).not.toEqual(filesOf(generateTree(8)));
});

describe.skipIf(!hasKustomize)('against kustomize', () => {
  test(`${TREES} generated trees give the same objects, and hold final names`, { timeout: 180_000 }, async () => {
    const faults = [];
    let same = 0;
    for (let seed = 0; seed < TREES; seed++) {
      const outcome = await compare(filesOf(generateTree(seed)));
      if (isFault(outcome)) faults.push({ see: `npm run differential -- ${seed}`, ...outcome });
      if (outcome.verdict === 'same') same++;
    }
    expect(faults).toEqual([]);
    expect(same).toBeGreaterThan(TREES * 0.75);
  });
});
