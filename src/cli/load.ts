/**
 * Most builds are small, and take less time than loading and compiling the program would. So the command is one
 * CommonJS file, which spares Node's module loader, and starts from the bytecode that was saved when it was bundled.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as Cli from './main.js';

/** Argo CD waits for `render` and several runs of `edit` each time, so these have small files without the other commands. */
export type Bundle = 'cli' | 'edit' | 'render';

/** The commands of each small file. */
const SMALL_BUNDLES = {
  edit: ['edit', 'version'],
  render: ['build', 'init', 'generate', 'discover', 'parameters'],
};

export function bundleFor(args: readonly string[]): Bundle {
  const [command = ''] = args;
  if (SMALL_BUNDLES.edit.includes(command)) return 'edit';
  return SMALL_BUNDLES.render.includes(command) && !args.some((arg) => arg.startsWith('--app')) ? 'render' : 'cli';
}

/** Bytecode fits one Node. Any other finds no file, and compiles as usual. */
export function bytecodeFile(bundle: Bundle): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.bytecode`;
}

function savedBytecode(folder: string, bundle: Bundle): Buffer | undefined {
  try {
    return readFileSync(join(folder, bytecodeFile(bundle)));
  } catch {
    return undefined;
  }
}

export function loadCli(folder: string, bundle: Bundle, load: NodeJS.Require): { cli: typeof Cli; script: Script } {
  const filename = join(folder, `${bundle}.cjs`);
  const code = `(function (module, require, __filename) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(code, { filename, cachedData: savedBytecode(folder, bundle) });
  const module = { exports: {} as typeof Cli };
  script.runInThisContext()(module, load, filename);
  return { cli: module.exports, script };
}
