import { gzipSync } from 'node:zlib';
import { Header } from 'tar/header';
import { Pax } from 'tar/pax';

/** A file's content, or any other kind of tar entry. */
export type Packed = string | Uint8Array | { type?; link?: string; content?: string; mode?: number; size?: number };
export type Repository = Record<string, Packed> | [string, Packed][];

/** An uncompressed tar with exactly the entries given, however wrong they are. */
export function tarOf(repository: Repository): Buffer {
  const entries = Array.isArray(repository) ? repository : Object.entries(repository);
  const blocks = [['.', { type: 'Directory' }], ...entries].flatMap(([path, packed]) => {
    const entry = typeof packed === 'string' || packed instanceof Uint8Array ? { content: packed } : packed;
    const content = Buffer.from(entry.content ?? '');
    const header = new Header({
      path,
      type: entry.type ?? (entry.link === undefined ? 'File' : 'SymbolicLink'),
      linkpath: entry.link,
      mode: entry.mode ?? 0o644,
      size: entry.size ?? content.length,
    });
    const extension = header.encode() ? [new Pax({ path, linkpath: entry.link }).encode()] : [];
    return [...extension, header.block, content, Buffer.alloc((512 - (content.length % 512)) % 512)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export function archiveOf(repository: Repository): Buffer {
  return gzipSync(tarOf(repository));
}
