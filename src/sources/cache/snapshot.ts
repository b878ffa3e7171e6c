import { createHash } from 'node:crypto';
import { closeSync, fstatSync, lstatSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readRange } from '../system/read-range.js';
import { linkTarget, namesIn, systemPath } from '../trees/names.js';

/**
 * A snapshot is a folder packed into one file: the files' bytes, an index in JSON, the index's length, and a SHA-256
 * of its key and all of that. One file appears and disappears at once, stays readable to whoever has it open, and
 * cannot be damaged unnoticed.
 */
export interface Snapshot<Notes> {
  readonly descriptor: number;
  /** A folder comes before what it holds. */
  readonly items: readonly Item[];
  readonly notes: Notes;
}

export type Item = { readonly path: string } & (
  | { readonly kind: 'file'; readonly offset: number; readonly size: number; readonly executable: boolean }
  | { readonly kind: 'folder' }
  | { readonly kind: 'link'; readonly target: string }
);

const LENGTH_BYTES = 4;
const DIGEST_BYTES = 32;
const CHUNK_BYTES = 1 << 20;

function eachChunk(descriptor: number, size: number, use: (chunk: Buffer) => void): void {
  for (let at = 0; at < size; at += CHUNK_BYTES) use(readRange(descriptor, at, Math.min(CHUNK_BYTES, size - at)));
}

/** Packs `folder`, without its `.git`, into the new file `target`. The caller closes the descriptor. */
export function writeSnapshot<Notes>(folder: string, notes: Notes, key: string, target: string): Snapshot<Notes> {
  const descriptor = openSync(target, 'wx+', 0o600);
  const hash = createHash('sha256').update(key);
  const items: Item[] = [];
  let offset = 0;

  function append(bytes: Buffer): void {
    writeFileSync(descriptor, bytes);
    hash.update(bytes);
    offset += bytes.length;
  }

  function appendFile(path: string): void {
    const file = openSync(systemPath(join(folder, path)), 'r');
    try {
      const { size, mode } = fstatSync(file);
      items.push({ path, kind: 'file', offset, size, executable: (mode & 0o100) !== 0 });
      eachChunk(file, size, append);
    } finally {
      closeSync(file);
    }
  }

  function appendFolder(prefix: string): void {
    for (const name of namesIn(join(folder, prefix))) {
      const path = prefix + name;
      if (path === '.git') continue;
      const entry = lstatSync(systemPath(join(folder, path)));
      if (entry.isFile()) appendFile(path);
      else if (entry.isSymbolicLink()) items.push({ path, kind: 'link', target: linkTarget(join(folder, path)) });
      else if (entry.isDirectory()) {
        items.push({ path, kind: 'folder' });
        appendFolder(`${path}/`);
      }
    }
  }

  try {
    appendFolder('');
    const index = Buffer.from(JSON.stringify({ items, notes }));
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(index.length);
    append(index);
    append(length);
    writeFileSync(descriptor, hash.digest());
    return { descriptor, items, notes };
  } catch (error) {
    closeSync(descriptor);
    throw error;
  }
}

/** The snapshot in `file`, unless it is missing, damaged or another key's. The caller closes the descriptor. */
export function readSnapshot<Notes>(file: string, key: string): Snapshot<Notes> | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    const end = fstatSync(descriptor).size - DIGEST_BYTES;
    const hash = createHash('sha256').update(key);
    eachChunk(descriptor, end, (chunk) => hash.update(chunk));
    if (end > 0 && hash.digest().equals(readRange(descriptor, end, DIGEST_BYTES))) {
      const length = readRange(descriptor, end - LENGTH_BYTES, LENGTH_BYTES).readUInt32BE();
      return { ...JSON.parse(readRange(descriptor, end - LENGTH_BYTES - length, length).toString()), descriptor };
    }
  } catch {
    // Whatever is wrong with it, the answer is to fetch again.
  }
  if (descriptor !== undefined) closeSync(descriptor);
  return undefined;
}
