import { describe, expect, test } from 'vitest';
import { memoryTree } from '../../src/sources/trees/memory.js';
import { hasKustomize } from '../yaml/helpers.js';
import { compare, isFault, kustard } from './compare.js';
import { generateTree } from './generate/index.js';
import { staleProbe } from './generate/tracking.js';
import { readBack } from './read-back.js';
import { filesOf, TOP } from './tree.js';

const TREES = 200;

test('a seed always gives the same tree', () => {
  expect(filesOf(generateTree(7))).toEqual(filesOf(generateTree(7)));
  expect(filesOf(generateTree(7))).not.toEqual(filesOf(generateTree(8)));
});

test('tracked names are final in generated trees, and are not without tracking', async () => {
  const stale = { tracked: 0, untracked: 0 };
  for (let seed = 0; seed < TREES; seed++) {
    const tree = memoryTree(filesOf(generateTree(seed)));
    for (const mode of ['tracked', 'untracked']) {
      const { text = '' } = await kustard(tree, TOP, mode === 'untracked');
      if (staleProbe(readBack(text))) stale[mode]++;
    }
  }
  expect(stale.tracked).toBe(0);
  expect(stale.untracked).toBeGreaterThan(TREES / 10);
});

describe.skipIf(!hasKustomize)('against kustomize', () => {
  test(`${TREES} generated trees give the same objects`, { timeout: 180_000 }, async () => {
    const faults = [];
    let same = 0;
    for (let seed = 0; seed < TREES; seed++) {
      const outcome = await compare(filesOf(generateTree(seed)));
      if (isFault(outcome)) faults.push({ see: `npm run differential -- ${seed}`, ...outcome });
      if (outcome.verdict === 'same') same++;
    }
    expect(faults).toEqual([]);
    expect(same).toBeGreaterThan(TREES * 0.65);
  });
});
