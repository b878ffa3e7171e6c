import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import type { FileTree, Found } from '../interfaces/files.js';
import { tidyPath } from '../interfaces/paths.js';

export type Existing = Extract<Found, { path: string }>;

export const NOT_A_FOLDER = {
  file: 'is a file, not a folder',
  missing: 'does not exist',
  outside: 'is outside the repository',
};

/** A kustomization's folder, from which its entries are resolved. */
export class Folder {
  constructor(
    readonly files: FileTree,
    /** A real path, without symlinks. */
    readonly path: string,
    /** Files must lie in or below the folder, as under kustomize's default load restrictor. */
    readonly restricted: boolean,
  ) {}

  find(entry: string): Found {
    if (entry.includes('\0')) return { kind: 'missing' };
    return this.files.find(posix.isAbsolute(entry) ? entry : tidyPath(`${this.path}/${entry}`));
  }

  /** What an entry names, or an error that says why it names nothing. */
  resolve(entry: string, place: Place): Existing {
    if (entry === '') throw new KustardError('the path is empty', place);
    const found = this.find(entry);
    if (found.kind === 'outside') throw new KustardError(`${showEntry(entry)} is outside the repository`, place);
    if (found.kind === 'missing')
      throw new KustardError(`${showEntry(entry)} does not exist`, place, this.#nearest(entry));
    if (found.kind === 'file' && this.restricted && !isWithin(found.path, this.path)) {
      throw new KustardError(
        `${showEntry(entry)} is not in or below the kustomization's folder`,
        place,
        'Put it in a base or a component, or have the operator set load-restrictor to LoadRestrictionsNone.',
      );
    }
    return found;
  }

  #nearest(entry: string): string | undefined {
    if (/\s-\s/.test(entry)) return 'Two entries may have run together: check how the list is indented.';
    const parent = this.find(posix.dirname(entry));
    if (parent.kind === 'missing' && posix.dirname(entry) !== entry) return this.#nearest(posix.dirname(entry));
    if (parent.kind !== 'folder') return undefined;
    return didYouMean(posix.basename(entry), this.files.list(parent.path));
  }
}

/** Whether a path is a folder or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

/** An entry as messages show it. One that was meant as inline YAML, or is a URL, may hold secrets. */
export function showEntry(entry: string): string {
  return /\n|: /.test(entry) || entry.length > 300 ? 'the path' : showUrl(entry);
}
