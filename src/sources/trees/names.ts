/**
 * Git and Linux take any bytes for a file's name. In one that is not UTF-8, each byte beyond ASCII becomes a lone
 * surrogate, which no text in UTF-8 can hold. So two such names stay apart, and a glob or a chart still finds the file.
 */

import { isUtf8 } from 'node:buffer';
import { readdirSync, readlinkSync } from 'node:fs';

const ESCAPE = 0xdc00;
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** A path whose bytes were read as latin1, as trees spell it. */
export function pathFromBytes(latin1: string): string {
  if (!/[\x80-\xff]/.test(latin1)) return latin1;
  return latin1.replace(/[^/]+/g, (name) => {
    const bytes = Buffer.from(name, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
    return name.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(ESCAPE + byte.charCodeAt(0)));
  });
}

/** A path as the file system takes it. */
export function systemPath(path: string): string | Buffer {
  if (!ESCAPED_BYTE.test(path)) return path;
  const pieces = path.split(ESCAPED_BYTE);
  return Buffer.concat(
    pieces.map((piece, at) => (at % 2 ? Buffer.of(piece.charCodeAt(0) - ESCAPE) : Buffer.from(piece))),
  );
}

export function namesIn(folder: string): string[] {
  return readdirSync(systemPath(folder), 'latin1').map(pathFromBytes);
}

export function linkTarget(link: string): string {
  return pathFromBytes(readlinkSync(systemPath(link), 'latin1'));
}
