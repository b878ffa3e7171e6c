import { posix } from 'node:path';
import type { Found } from '../../engine/interfaces/files.js';
import { tidyPath } from '../../engine/interfaces/paths.js';

/** What one name in a folder is, with no symlink followed. */
export type Entry =
  | { readonly kind: 'file'; readonly size: number }
  | { readonly kind: 'folder' }
  | { readonly kind: 'link'; readonly target: string };

const MISSING: Found = { kind: 'missing' };
const OUTSIDE: Found = { kind: 'outside' };
const ROOT: Found = { kind: 'folder', path: '.' };
/** Linux gives up at the same count. */
const MOST_LINKS = 40;

/**
 * Makes a tree's `find` from a look-up of single entries. `entryAt` is only asked about names in real folders, and
 * only once about each folder. Unless the tree is `open`, a path is outside as soon as any step of it leaves the root.
 */
export function linkFollower(entryAt: (path: string) => Entry | undefined, open = false): (path: string) => Found {
  const folders = new Map<string, Found>([['.', ROOT]]);

  function walk(from: string, path: string): Found {
    if (path.startsWith('/') && !open) return OUTSIDE;
    const steps = path.split('/').reverse();
    let folder = path.startsWith('/') ? '.' : from;
    let links = 0;
    for (let name = steps.pop(); name !== undefined; name = steps.pop()) {
      if (name === '' || name === '.') continue;
      if (name === '..') {
        if (folder === '.' && !open) return OUTSIDE;
        folder = posix.dirname(folder);
        continue;
      }
      const child = folder === '.' ? name : `${folder}/${name}`;
      const entry = folders.has(child) ? ROOT : entryAt(child);
      if (entry?.kind === 'folder') {
        if (!folders.has(child)) folders.set(child, { kind: 'folder', path: child });
        folder = child;
      } else if (entry?.kind === 'link') {
        if (++links > MOST_LINKS || entry.target === '') return MISSING;
        if (entry.target.startsWith('/')) {
          if (!open) return OUTSIDE;
          folder = '.';
        }
        steps.push(...entry.target.split('/').reverse());
      } else {
        return entry?.kind === 'file' && steps.length === 0 ? { kind: 'file', path: child, size: entry.size } : MISSING;
      }
    }
    return { kind: 'folder', path: folder };
  }

  return (path) => {
    if (path.includes('\0')) return MISSING;
    // As in kustomize, `..` in a path that was written is resolved as text. In a link's target it follows the folders.
    const clean = tidyPath(path);
    const slash = clean.lastIndexOf('/');
    const parent = slash > 0 ? clean.slice(0, slash) : '';
    return folders.has(parent) ? walk(parent, clean.slice(slash + 1)) : walk('.', clean);
  };
}

/** A program follows links by itself, so a tree that is unpacked for one gets only those that stay inside. */
export function staysInside({ kind }: Found): boolean {
  return kind === 'file' || kind === 'folder';
}
