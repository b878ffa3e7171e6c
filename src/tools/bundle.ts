import { chmodSync, copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, type ChunkingContext, type Plugin } from 'rolldown';
import { saveBytecode } from './bytecode.js';

const DIST = resolve('dist');
const COMMON = { platform: 'node', transform: { target: 'node20.19' } } as const;
const isPackage = (specifier: string): boolean => /^[^./\0]/.test(specifier);

/** Packages that go into the command's files, with their licences: most runs need them, or they are ES modules. */
const INLINED = {
  commander: 'LICENSE',
  'fastest-levenshtein': 'LICENSE.md',
  'p-limit': 'license',
  yaml: 'LICENSE',
  'yocto-queue': 'license',
};

const UNUSED = '\0unused';

const packages: Plugin = {
  name: 'packages',
  resolveId(specifier, importer) {
    // Commander wants this for subcommands that are programs. kustard has none, and it is slow to load.
    if (specifier === 'node:child_process' && importer?.includes('commander')) return UNUSED;
    // This build of it is made of ES modules, so what kustard does not call is left out.
    if (specifier === 'yaml') return { id: resolve('node_modules/yaml/browser/index.js'), moduleSideEffects: false };
    return isPackage(specifier) && !Object.hasOwn(INLINED, specifier) ? false : null;
  },
  load: (id) => (id === UNUSED ? 'module.exports = {};' : null),
};

const imported = new Map<string, Set<string>>();

/** A source file, and all that it imports at once. */
function importedBy(file: string, graph: ChunkingContext): Set<string> {
  const found = imported.get(file) ?? new Set([resolve(file)]);
  if (!imported.has(file))
    for (const id of found) for (const next of graph.getModuleInfo(id)?.importedIds ?? []) found.add(next);
  imported.set(file, found);
  return found;
}

/** Each file costs a little to load, so what `build` and `edit` always need lies in few. The rest splits by itself. */
function partOf(id: string, graph: ChunkingContext): string | null {
  const [main, edit, engine] = ['main', 'edit/run', 'build/run'].map((file) =>
    importedBy(`src/cli/${file}.ts`, graph).has(id),
  );
  if (main) return 'program';
  return edit && engine ? 'common' : edit ? 'edit' : engine ? 'engine' : null;
}

rmSync(DIST, { recursive: true, force: true });
await build([
  {
    ...COMMON,
    input: {
      index: './src/index.ts',
      worker: './src/server/workers/worker.ts',
      'diff-thread': './src/report/folders/thread.ts',
    },
    external: isPackage,
    output: { dir: DIST, format: 'esm' },
  },
  { ...COMMON, input: 'src/cli/bin.ts', output: { file: `${DIST}/kustard.cjs`, format: 'cjs' } },
  {
    ...COMMON,
    input: { main: './src/cli/main.ts' },
    plugins: [packages],
    preserveEntrySignatures: 'allow-extension',
    output: {
      dir: DIST,
      format: 'cjs',
      strict: true,
      topLevelVar: true,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name].cjs',
      dynamicImportInCjs: false,
      comments: false,
      minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
      codeSplitting: { includeDependenciesRecursively: false, groups: [{ name: partOf, debugName: 'parts' }] },
    },
  },
]);
chmodSync(`${DIST}/kustard.cjs`, 0o755);
const licences = Object.entries(INLINED).map(
  ([name, file]) => `${name}\n\n${readFileSync(`node_modules/${name}/${file}`)}`,
);
writeFileSync(`${DIST}/LICENSES.txt`, licences.join('\n\n'));
// The schemas are too large for the command's files, and are read when a build first needs them.
copyFileSync('src/kubernetes/api/api.generated.json', `${DIST}/api.generated.json`);
await saveBytecode(DIST);
