/**
 * The folder that takes kustomize's place in a repo-server, whose image has no Node and other libraries.
 * All but its launcher are links, so it adds nothing to kustard's image; the init container copies what they lead to.
 */
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findOnPath } from '../sources/programs/find.js';

const PACKAGE_FILES = ['dist', 'node_modules', 'package.json', 'LICENSE'];
/** What a build may run and Argo CD's image lacks. git and helm are Argo CD's own, as they are for kustomize. */
const PROGRAMS = ['helm3', 'sops'];

/** Every library that this Node has loaded, down to libc and the loader. */
function sharedLibraries(): string[] {
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  return sharedObjects.filter((path) => isAbsolute(path) && basename(path).includes('.so'));
}

/** The loader gets its path as a flag, because LD_LIBRARY_PATH would reach git and helm too. */
function launcher(home: string, loader: string): string {
  return `#!/bin/sh
home='${home.replaceAll("'", "'\\''")}'
export KUSTARD_IN_PLACE=true KUSTARD_CACHE_DIR="\${TMPDIR:-/tmp}/kustard-cache" PATH="$PATH:$home/programs"
exec "$home/lib/${loader}" --library-path "$home/lib" "$home/node" "$home/dist/kustard.cjs" "$@"
`;
}

/** Makes the folder from the built package at `source`. `home` is where the repo-server will see it. */
export function linkSelfContained(source: string, folder: string, home = folder): void {
  const link = (target: string, path: string): void => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(target, join(folder, path));
  };
  const libraries = sharedLibraries();
  const loader = libraries.map((path) => basename(path)).find((name) => name.startsWith('ld-'));
  if (!loader) throw new Error(`${process.execPath} is not a dynamically linked Linux program`);

  link(process.execPath, 'node');
  for (const path of libraries) link(path, `lib/${basename(path)}`);
  for (const name of PACKAGE_FILES) link(resolve(source, name), name);
  for (const name of PROGRAMS) {
    const path = findOnPath(name, process.env.PATH);
    if (path) link(path, `programs/${name}`);
  }
  mkdirSync(join(folder, 'bin'));
  writeFileSync(join(folder, 'bin/kustomize'), launcher(resolve(home), loader), { mode: 0o755 });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, home] = process.argv.slice(2);
  if (!folder) throw new Error('usage: self-contained.ts FOLDER [WHERE_IT_IS_MOUNTED]');
  linkSelfContained('.', folder, home);
}
