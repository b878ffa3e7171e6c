import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isCrd } from '../../src/check/custom/crds.js';
import { build } from '../../src/engine/build.js';
import { diskTree } from '../../src/sources/trees/disk.js';
import { writeJson } from '../../src/yaml/json.js';

export interface Suite {
  readonly kustomizations: number;
  readonly total: number;
  /** The different objects, as JSON. */
  readonly objects: readonly string[];
  readonly crds: readonly string[];
}

/** Builds the kustomizations that a folder's cases.jsonl lists, each line with its `dir`. */
export async function readSuite(folder: string): Promise<Suite> {
  const cases = readFileSync(join(folder, 'cases.jsonl'), 'utf8').trim().split('\n');
  const [objects, crds] = [new Set<string>(), new Set<string>()];
  let total = 0;
  for (const line of cases) {
    const request = {
      files: diskTree(folder),
      path: JSON.parse(line).dir,
      operator: { 'load-restrictor': 'LoadRestrictionsNone' },
    } as const;
    for (const { doc } of (await build(request)).objects) {
      total++;
      const json = writeJson(doc);
      objects.add(json);
      if (isCrd(doc)) crds.add(json);
    }
  }
  return { kustomizations: cases.length, total, objects: [...objects], crds: [...crds] };
}
