import { KustardError } from '../../diagnostics/error.js';
import { pathFromBytes } from '../trees/names.js';

export const BLOCK = 512;

export interface TarHeader {
  /** tar's type flag, such as `0` for a file and `5` for a folder. */
  readonly type: string;
  readonly path: string;
  readonly target: string;
  readonly size: number;
  readonly executable: boolean;
}

/** What an entry of its own says about the next one. */
export type Extension = Partial<Pick<TarHeader, 'path' | 'target' | 'size'>>;

const SPACE = 0x20;

export function damaged(why: string): KustardError {
  return new KustardError(`the archive is damaged: ${why}`);
}

/** The header in the block at `at`, or nothing for the zeros that end an archive. */
export function decodeHeader(bytes: Buffer, view: DataView, at: number): TarHeader | undefined {
  let sum = sumOfBlock(view, at);
  if (sum === 0) return undefined;
  // The checksum counts its own field as spaces.
  for (let index = at + 148; index < at + 156; index++) sum += SPACE - (bytes[index] as number);
  if (sum !== octal(bytes, at + 148, 8)) throw damaged('an entry has no valid tar header');

  const name = text(bytes, at, 100);
  const hasPrefix = bytes[at + 345] !== 0 && text(bytes, at + 257, 6) === 'ustar';
  return {
    type: String.fromCharCode(bytes[at + 156] || 0x30),
    path: hasPrefix ? `${text(bytes, at + 345, 155)}/${name}` : name,
    target: text(bytes, at + 157, 100),
    size: (bytes[at + 124] as number) & 0x80 ? binary(bytes, at + 124, 12) : octal(bytes, at + 124, 12),
    executable: (octal(bytes, at + 100, 8) & 0o100) !== 0,
  };
}

/** Adds four bytes at a time, in two halves of 16 bits, which a block cannot overflow. */
function sumOfBlock(view: DataView, at: number): number {
  let halves = 0;
  for (let index = at; index < at + BLOCK; index += 4) {
    const word = view.getInt32(index, true);
    halves = (halves + (word & 0xff00ff) + ((word >>> 8) & 0xff00ff)) | 0;
  }
  return (halves & 0xffff) + (halves >>> 16);
}

/** By type flag: GNU's long names, and PAX records. */
export const EXTENSIONS = new Map<string, (content: Buffer) => Extension>([
  ['L', (content) => ({ path: text(content, 0, content.length) })],
  ['K', (content) => ({ target: text(content, 0, content.length) })],
  ['x', paxRecords],
]);

/** Each record is `<length> <key>=<value>\n`, and its length counts itself. */
function paxRecords(content: Buffer): Extension {
  const extension: { path?: string; target?: string; size?: number } = {};
  for (let at = 0, length = 0; at < content.length; at += length) {
    length = Number.parseInt(content.toString('latin1', at, at + 8), 10);
    const [, key, value = ''] = /^\d+ ([^=]+)=(.*)\n$/s.exec(content.toString('latin1', at, at + length)) ?? [];
    if (!key || (key === 'size' && !/^\d+$/.test(value))) throw damaged('an extended header is not valid');
    if (key.startsWith('GNU.sparse.')) throw new KustardError('the archive holds a sparse file');
    if (key === 'path') extension.path = pathFromBytes(value);
    else if (key === 'linkpath') extension.target = pathFromBytes(value);
    else if (key === 'size') extension.size = Number(value);
  }
  return extension;
}

function text(bytes: Buffer, start: number, width: number): string {
  let end = start;
  let bits = 0;
  while (end < start + width && bytes[end] !== 0) bits |= bytes[end++] as number;
  if (end === start) return '';
  const latin1 = bytes.toString('latin1', start, end);
  return bits < 0x80 ? latin1 : pathFromBytes(latin1);
}

function octal(bytes: Buffer, start: number, width: number): number {
  let value = 0;
  for (let at = start; at < start + width && bytes[at] !== 0; at++) {
    const digit = (bytes[at] as number) - 0x30;
    if (digit >= 0 && digit < 8) value = value * 8 + digit;
    else if (bytes[at] !== SPACE) throw damaged('an entry has no valid tar header');
  }
  return value;
}

function binary(bytes: Buffer, start: number, width: number): number {
  return bytes.subarray(start + 1, start + width).reduce((value, byte) => value * 256 + byte, 0);
}
