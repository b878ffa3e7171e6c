import { mkdirSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { TreeFolder } from '../../engine/interfaces/host.js';
import type { Limits } from '../../settings/table.js';
import { checkSize } from '../session/sizes.js';
import { systemPath } from '../trees/names.js';

/**
 * Copies a chart for helm to read, and gives the copied files' paths. Helm follows symlinks wherever they lead, so
 * they are followed here, inside the tree, and the copy has none.
 */
export function copyChart({ files, path: top }: TreeFolder, target: string, limits: Limits): string[] {
  const copied: string[] = [];
  const above = new Set<string>();
  let entries = 0;
  let bytes = 0;

  function copy(path: string, to: string): void {
    const found = files.find(path);
    if (found.kind === 'outside') throw new KustardError(`${files.show(path)} is a link that leaves the repository`);
    // Helm fails on it too. Passing over it could drop a template.
    if (found.kind === 'missing') throw new KustardError(`${files.show(path)} is a broken link, or not a regular file`);
    bytes += found.kind === 'file' ? found.size : 0;
    checkSize(`the chart ${files.show(top)}`, ++entries, bytes, limits);
    if (found.kind === 'file') {
      writeFileSync(systemPath(to), files.read(found.path));
      copied.push(to);
      return;
    }
    if (above.has(found.path)) throw new KustardError(`${files.show(path)} is a link to a folder that holds it`);
    above.add(found.path);
    mkdirSync(systemPath(to));
    for (const name of files.list(found.path)) if (name !== '.git') copy(posix.join(found.path, name), join(to, name));
    above.delete(found.path);
  }

  copy(top, target);
  return copied;
}
