import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { build } from '../../src/engine/build.js';
import type { AppSettings } from '../../src/settings/table.js';
import { diskTree } from '../../src/sources/trees/disk.js';
import { writeDocuments } from '../../src/yaml/write.js';
import { type Setup, testFolder, testHost } from './host.js';

const objectsOf = (text: string) => parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS());

/** Builds the folder `app` of a tree on disk, with git, helm and functions at hand. */
export async function buildApp(root: string, setup: Setup & { settings?: Partial<AppSettings> } = {}) {
  const { operator, settings } = setup;
  const result = await build({ files: diskTree(root), path: 'app', operator, settings, host: testHost(setup) });
  const text = writeDocuments(result.objects.map(({ doc }) => doc));
  return { text, objects: objectsOf(text), warnings: result.warnings };
}

/** The objects that kustomize gives for the same folder. It may write into the tree. */
export function kustomizeApp(root: string, ...flags: string[]) {
  const env = { PATH: process.env.PATH, HOME: testFolder() };
  return objectsOf(
    execFileSync('kustomize', ['build', join(root, 'app'), ...flags], { env, encoding: 'utf8', stdio: 'pipe' }),
  );
}
