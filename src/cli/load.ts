/**
 * Most builds are small, and take less time than loading and compiling the program would. So the command is one
 * CommonJS file, which spares Node's module loader, and starts from the bytecode that was saved when it was bundled.
 */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import type * as Cli from './main.js';

export const CLI_FILE = 'cli.cjs';
/** Bytecode fits one Node. Any other finds no file, and compiles as usual. */
export const BYTECODE_FILE = `cli.${process.version}-${process.platform}-${process.arch}.bytecode`;

function savedBytecode(folder: string): Buffer | undefined {
  try {
    return readFileSync(join(folder, BYTECODE_FILE));
  } catch {
    return undefined;
  }
}

export function loadCli(folder: string, load: NodeJS.Require): { cli: typeof Cli; script: Script } {
  const filename = join(folder, CLI_FILE);
  const code = `(function (module, require, __filename) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(code, { filename, cachedData: savedBytecode(folder) });
  const module = { exports: {} as typeof Cli };
  script.runInThisContext()(module, load, filename);
  return { cli: module.exports, script };
}
