/**
 * Most builds are small, and take less time than loading and compiling the program would. So the command is a few
 * CommonJS files, which spares Node's module loader, and starts from the bytecode that was saved when it was bundled.
 */
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import type * as Cli from './main.js';

/** Bytecode fits one Node. Any other finds no file, and compiles as usual. */
export function bytecodeFile(file: string): string {
  return `${file}.${process.version}-${process.platform}-${process.arch}.bytecode`;
}

function savedBytecode(file: string): Buffer | undefined {
  try {
    return readFileSync(bytecodeFile(file));
  } catch {
    return undefined;
  }
}

export interface LoadedCli {
  readonly cli: typeof Cli;
  /** By file. It grows as the command asks for more of its files. */
  readonly scripts: ReadonlyMap<string, Script>;
}

/** Loads the command from its folder. */
export function loadCli(folder: string, loadPackage: NodeJS.Require): LoadedCli {
  const scripts = new Map<string, Script>();
  const loaded = new Map<string, object>();

  function load(specifier: string): object {
    if (!specifier.startsWith('./')) return loadPackage(specifier);
    if (!loaded.has(specifier)) loaded.set(specifier, run(folder + specifier.slice(1)));
    return loaded.get(specifier) as object;
  }

  function run(filename: string): object {
    const code = `(function (exports, require, __filename) {${readFileSync(filename, 'latin1')}\n})`;
    const script = new Script(code, { filename, cachedData: savedBytecode(filename) });
    scripts.set(filename, script);
    const exports = {};
    script.runInThisContext()(exports, load, filename);
    // The bundler exports getters, which would slow every call from one file into another.
    return { ...exports };
  }

  return { cli: load('./main.cjs') as typeof Cli, scripts };
}
