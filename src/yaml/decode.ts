import { KustardError } from '../diagnostics/error.js';

const MARKS: Readonly<Record<string, string>> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

/** A file's text, in the encoding that its byte order mark names and otherwise in UTF-8. Line ends stay as they are. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = MARKS[`${bytes[0]},${bytes[1]}`] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new KustardError(`${name} is not valid ${encoding.toUpperCase()}`, undefined, 'Save the file as UTF-8.');
  }
}
