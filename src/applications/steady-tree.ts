import { remembered } from '../collections/groups.js';
import type { FileTree, Found } from '../engine/interfaces/files.js';
import type { ParseCache, ParsedFile } from '../engine/interfaces/request.js';

/** Parsed, a file takes about ten times its size. */
const MOST_KEPT_BYTES = 32 * 2 ** 20;

/** A tree that asks the disk about each path once. The builds of a whole repository ask about the same few thousand. */
export function steadyTree(files: FileTree): FileTree {
  const found = new Map<string, Found>();
  const names = new Map<string, string>();
  const contents = new Map<string, Uint8Array>();
  let keptBytes = 0;
  const read = (path: string): Uint8Array => {
    const bytes = files.read(path);
    keptBytes += bytes.length;
    if (keptBytes > MOST_KEPT_BYTES) {
      contents.clear();
      keptBytes = bytes.length;
    }
    return bytes;
  };
  return {
    ...files,
    find: (path) => remembered(found, path, () => files.find(path)),
    read: (path) => remembered(contents, path, () => read(path)),
    show: (path) => remembered(names, path, () => files.show(path)),
  };
}

/** A steady tree gives the very same bytes each time, so a file's parse can live as long as they do, unhashed. */
export function cacheByBytes(): ParseCache {
  const parsed = new WeakMap<Uint8Array, Map<string, ParsedFile>>();
  return {
    documents: (key, bytes, parse) =>
      remembered(
        remembered(parsed, bytes, () => new Map()),
        key,
        parse,
      ),
  };
}
