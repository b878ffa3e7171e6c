import { expect } from 'vitest';
import { apply } from './engine.js';

/** One build without a repair and one with it, which must no longer warn of it. */
export async function bothWays(repair, objects, kustomization) {
  const off = await apply(objects, kustomization);
  const on = await apply(objects, kustomization, { settings: { repair: [repair] } });
  expect(repairsNamed(on)).not.toContain(repair);
  return { off, on };
}

export const repairsNamed = ({ repairs }) => [...new Set(repairs)];
export const named = (names) => names.split(' ').map((name) => ({ name }));
