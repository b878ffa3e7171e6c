import { KustardError } from '../../diagnostics/error.js';
import type { Source } from '../../diagnostics/place.js';
import { isDataKey } from '../../resource/secrecy.js';
import { type Scalar, stringNode } from '../../yaml/tree.js';
import type { OpenFile } from '../load/read-file.js';
import type { Scope } from '../scope/scope.js';
import { readWithDotenv, VALUES_PER_LINE } from './dotenv.js';

/** kustomize stops reading at a line of this many bytes. */
const LONG_LINE = 65_536;

/** The value without one pair of quotes that wraps all of it and occurs nowhere inside. */
function unquoted({ build }: Scope, value: Scalar): Scalar {
  const { text } = value;
  const quote = text[0];
  const end = quote === '"' || quote === "'" ? text.indexOf(quote, 1) : -1;
  if (end < 0) return value;
  if (end === text.length - 1) return stringNode(text.slice(1, -1), value, quote === '"' ? 'double' : 'single');
  if (/^\s*#/.test(text.slice(end + 1))) {
    const message = 'the quotes and the comment after them are kept as a part of the value';
    const hint = 'Move the comment to a line of its own, or set env-files: dotenv.';
    build.warn({ code: 'skipped', message, place: value, hint });
  }
  return value;
}

/** Reads `KEY=value` lines as kubectl does: only a blank line or a leading `#` means anything. */
function* readLines(scope: Scope, source: Source): Generator<[string, Scalar]> {
  const { text: all } = source;
  for (let offset = 0, end = 0; offset < all.length; offset = end + 1) {
    end = all.indexOf('\n', offset);
    if (end < 0) end = all.length;
    const raw = all.slice(offset, end);
    const place = { source, offset };
    const warn = (code: 'kept' | 'skipped', message: string): void =>
      scope.build.warn({ code, message, place, field: 'data' }, `${source.name} ${message}`);
    if (raw.length * 3 >= LONG_LINE && Buffer.byteLength(raw) >= LONG_LINE) {
      warn('kept', 'the line is over 64 KiB; kustomize would drop it and all that follow');
    }
    const line = (raw.endsWith('\r') ? raw.slice(0, -1) : raw).replace(/^[\s\u0085]+/, '');
    if (line === '' || line[0] === '#' || line[0] === '=') continue;
    const equals = line.includes('=') ? line.indexOf('=') : line.length;
    const [key, text] = [line.slice(0, equals), line.slice(equals + 1)];
    if (!isDataKey(key))
      warn('skipped', 'Kubernetes will refuse this key; env-files: dotenv reads export and spaces around =');
    else if (text !== text.trimEnd()) warn('skipped', 'the value ends in blanks, which are kept as a part of it');
    scope.build.countValues(VALUES_PER_LINE, place);
    yield [key, stringNode(text, place)];
  }
}

/** A file's keys and values. Many overlays of one base read it once. */
export function readEnvFile(scope: Scope, file: OpenFile): Promise<[string, Scalar][]> {
  const { build, settings } = scope;
  return build.once(file, `${settings['env-files']} ${settings.compat}`, () => parseEnvFile(scope, file));
}

async function parseEnvFile(scope: Scope, file: OpenFile): Promise<[string, Scalar][]> {
  const source = { ...file.source(), secret: true };
  const zero = source.text.indexOf('\0');
  if (zero >= 0)
    throw new KustardError('the env file holds a zero byte', { source, offset: zero }, 'Save the file as UTF-8.');
  const mode = scope.settings['env-files'];
  if (mode === 'dotenv') return readWithDotenv(scope, source);
  if (!source.text.includes('\n') && source.text.slice(0, -1).includes('\r')) {
    const reason = 'the lines end in a bare carriage return, so that kustomize reads them as one';
    scope.skipOrRefuse(new KustardError(reason, { source, offset: 0 }, 'Save the file with LF or CRLF line ends.'));
  }
  return Array.from(readLines(scope, source), ([key, value]) => [
    key,
    mode === 'unquote' ? unquoted(scope, value) : value,
  ]);
}
