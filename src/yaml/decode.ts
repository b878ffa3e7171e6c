import { isUtf8 } from 'node:buffer';
import { KustardError } from '../diagnostics/error.js';

const SAVE_AS_UTF8 = 'Save the file as UTF-8.';
const REPLACEMENT = Buffer.from('\ufffd');

/** The text of a UTF-8 or UTF-16 file, without its byte order mark. Line ends stay as they are. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const text = decode(buffer, name);
  return text.startsWith('\ufeff') ? text.slice(1) : text;
}

function decode(buffer: Buffer, name: string): string {
  const [first, second, third, fourth] = buffer;
  if ((first === 0 && second === 0 && third === 0xfe) || (first === 0xff && third === 0 && fourth === 0)) {
    throw refusal('the file is UTF-32, which is not supported', name, '');
  }
  // Without a byte order mark, UTF-16 shows in the zero half of its first characters.
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && !fourth)) return fromUtf16(buffer, name, false);
  if ((first === 0xfe && second === 0xff) || (first === 0 && second && !third)) return fromUtf16(buffer, name, true);
  if (isUtf8(buffer)) return buffer.toString('utf8');
  const reason = 'this line is not valid UTF-8; the file may be in another encoding, such as Latin-1 or Windows-1252';
  throw refusal(reason, name, validStart(buffer));
}

function fromUtf16(buffer: Buffer, name: string, bigEndian: boolean): string {
  const whole = buffer.subarray(0, buffer.length - (buffer.length % 2));
  const text = (bigEndian ? Buffer.from(whole).swap16() : whole).toString('utf16le');
  const broken = text.search(/\p{Cs}/u);
  if (broken >= 0) throw refusal('this line is not valid UTF-16', name, text.slice(0, broken));
  if (whole.length < buffer.length) throw refusal('the UTF-16 file ends in the middle of a character', name, text);
  return text;
}

/** The text before the first invalid byte. */
function validStart(buffer: Buffer): string {
  const parts = buffer.toString('utf8').split('\ufffd');
  let at = 0;
  for (const part of parts) {
    at += Buffer.byteLength(part);
    if (!buffer.subarray(at, at + REPLACEMENT.length).equals(REPLACEMENT)) break;
    at += REPLACEMENT.length;
  }
  return buffer.toString('utf8', 0, at);
}

/** Nobody knows yet what kind of file this is, so none of it may be shown. */
function refusal(reason: string, name: string, before: string): KustardError {
  return new KustardError(
    reason,
    { source: { name, text: before, secret: true }, offset: before.length },
    SAVE_AS_UTF8,
  );
}
