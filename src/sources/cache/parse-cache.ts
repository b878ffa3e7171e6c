import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { ParseCache, ParsedFile } from '../../engine/interfaces/request.js';

/** Heap that a counted value takes with its share of keys and arrays, as measured on real manifests. */
const BYTES_PER_VALUE = 150;
const BYTES_PER_FILE = 500;

export interface CountingParseCache extends ParseCache {
  readonly hits: number;
  readonly misses: number;
  /** An estimate of the memory that the kept files take. */
  readonly bytes: number;
}

/** Keeps the files that were used last, within about `maxBytes` of memory. A file that fails to parse is not kept. */
export function createParseCache(maxBytes: number): CountingParseCache {
  const files = new LRUCache<string, ParsedFile>({
    maxSize: Math.max(1, Math.floor(maxBytes)),
    sizeCalculation: sizeOf,
  });
  const cache = {
    hits: 0,
    misses: 0,
    get bytes(): number {
      return files.calculatedSize;
    },
    documents(name: string, bytes: Uint8Array, parse: () => ParsedFile): ParsedFile {
      const key = `${hash('sha256', bytes, 'base64')} ${name}`;
      const kept = files.get(key);
      if (kept) {
        cache.hits++;
        return kept;
      }
      cache.misses++;
      const parsed = parse();
      files.set(key, parsed);
      return parsed;
    },
  };
  return cache;
}

/** The text counts twice, as some values are copies of it. */
function sizeOf({ source, values }: ParsedFile): number {
  return BYTES_PER_FILE + 2 * source.text.length + BYTES_PER_VALUE * values;
}
