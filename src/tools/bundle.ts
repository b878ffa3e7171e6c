import { chmodSync, copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import type { Bundle } from '../cli/load.js';
import { saveBytecode } from './bytecode.js';

const DIST = resolve('dist');
const COMMON: BuildOptions = { bundle: true, platform: 'node', target: 'node20.19', logLevel: 'warning' };

/** Packages that go into the command's file, with their licences: every run needs them, or they are ES modules. */
const INLINED = {
  commander: 'LICENSE',
  'fastest-levenshtein': 'LICENSE.md',
  'p-limit': 'license',
  'yocto-queue': 'license',
};

const packages: Plugin = {
  name: 'packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, importer }) => {
      // Commander wants this for subcommands that are programs. kustard has none, and it is slow to load.
      if (path === 'node:child_process' && importer.includes('commander')) return { path, namespace: 'unused' };
      return Object.hasOwn(INLINED, path) ? undefined : { external: true };
    });
    bundler.onLoad({ filter: /^/, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

/** Leaves out the code that the command line loads on demand, except the files that are wanted. */
function only(wanted: RegExp): Plugin {
  return {
    name: 'only',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ kind, importer, path }) => {
        const isCommand = kind === 'dynamic-import' && /\/cli\/[^/]+\/command\.ts$/.test(importer);
        return isCommand && !wanted.test(resolve(importer, '..', path)) ? { external: true } : undefined;
      });
    },
  };
}

/** Every edit needs `yaml`. */
const withYaml: Plugin = {
  name: 'with-yaml',
  setup(bundler) {
    bundler.onResolve({ filter: /^yaml$/ }, () => ({
      path: resolve('node_modules/yaml/browser/index.js'),
      sideEffects: false,
    }));
  },
};

function bundleCommand(bundle: Bundle, plugins: Plugin[]): Promise<unknown> {
  return build({
    ...COMMON,
    entryPoints: ['./src/cli/main.ts'],
    outfile: `${DIST}/${bundle}.cjs`,
    format: 'cjs',
    plugins,
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'moduleUrl' },
    banner: { js: `"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename).href;` },
  });
}

rmSync(DIST, { recursive: true, force: true });
await Promise.all([
  build({
    ...COMMON,
    entryPoints: {
      index: 'src/index.ts',
      worker: 'src/server/workers/worker.ts',
      'diff-thread': 'src/report/folders/thread.ts',
    },
    outdir: DIST,
    format: 'esm',
    splitting: true,
    packages: 'external',
  }),
  build({ ...COMMON, entryPoints: ['./src/cli/bin.ts'], outfile: `${DIST}/kustard.cjs`, format: 'cjs' }),
  bundleCommand('cli', [packages]),
  bundleCommand('edit', [only(/\/cli\/(edit|version|terminal)\//), withYaml, packages]),
  bundleCommand('render', [only(/\/cli\/(build|plugin)\/run\.js$/), packages]),
]);
chmodSync(`${DIST}/kustard.cjs`, 0o755);
const licences = Object.entries({ ...INLINED, yaml: 'LICENSE' }).map(
  ([name, file]) => `${name}\n\n${readFileSync(`node_modules/${name}/${file}`)}`,
);
writeFileSync(`${DIST}/cli.cjs.LICENSES.txt`, licences.join('\n\n'));
// The schemas are too large for the command's file, and are read when a build first needs them.
copyFileSync('src/kubernetes/api/api.generated.json', `${DIST}/api.generated.json`);
await saveBytecode(DIST, 'cli');
await saveBytecode(DIST, 'edit');
await saveBytecode(DIST, 'render');
