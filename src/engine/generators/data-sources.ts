import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { type Place, showPlace } from '../../diagnostics/place.js';
import { allSecret } from '../../resource/secrecy.js';
import { type Scalar, stringNode } from '../../yaml/tree.js';
import type { Fields } from '../kustomization/fields.js';
import type { Scope } from '../scope/scope.js';
import { readEnvFile } from './env-file.js';

/** A generator's value: text, or the bytes of a file that is not UTF-8. */
export type Datum = Scalar | { readonly kind: 'bytes'; readonly bytes: Uint8Array; readonly place: Place };

function readLiteral(entry: Scalar): [string, Scalar] {
  const equals = entry.text.indexOf('=');
  if (equals < 1) throw new KustardError('a literal must be written KEY=value', entry);
  const text = entry.text.slice(equals + 1);
  const quote = text.length > 1 && text[0] === text.at(-1) ? text[0] : undefined;
  const style = quote === '"' ? 'double' : quote === "'" ? 'single' : 'plain';
  return [entry.text.slice(0, equals), stringNode(style === 'plain' ? text : text.slice(1, -1), entry, style)];
}

/** The usual error would show the path, which here is likely a value. */
function refuseStrayLiteral({ folder }: Scope, entry: Scalar, path: string): void {
  if (
    !entry.text.includes('=') ||
    /^https?:|^[\w./-]*(\/[\w.-]+|\.[a-z]{1,10})$/.test(path) ||
    folder.find(path).kind !== 'missing'
  )
    return;
  throw new KustardError('this entry names no file', entry, 'A key with its value belongs under literals.');
}

async function readFile(scope: Scope, entry: Scalar): Promise<[string, Datum]> {
  const parts = entry.text.split('=');
  const path = parts.at(-1) as string;
  if (parts.length > 2 || parts.includes(''))
    throw new KustardError('an entry of files must be a path, or KEY=path', entry);
  refuseStrayLiteral(scope, entry, path);
  const file = await scope.open(entry, path);
  const datum = scope.build.once(readFile, file, (): Datum => {
    const bytes = file.bytes();
    const source = { name: file.name, text: '', secret: true };
    const place: Place = { source, offset: 0, secret: file.secret ? 'value' : undefined };
    return isUtf8(bytes) ? stringNode(Buffer.from(bytes).toString(), place) : { kind: 'bytes', bytes, place };
  });
  scope.build.checkpoint(entry);
  return [parts.length === 2 ? (parts[0] as string) : posix.basename(path), datum];
}

/** A generator's keys and values, in the order of `envs`, `literals` and `files`. */
export async function readData(
  scope: Scope,
  fields: Fields<'envs' | 'env' | 'literals' | 'files'>,
): Promise<Map<string, Datum>> {
  const data = new Map<string, Datum>();
  const places = new Map<string, Place>();
  let size = 0;
  const add = ([key, datum]: [string, Datum], place: Place): void => {
    const earlier = places.get(key);
    // What stands before an equals sign may be a piece of a secret that runs over several lines.
    const shown =
      /^[A-Za-z_.][\w.-]{0,40}$/.test(key) && (datum.kind === 'bytes' || /[^=]/.test(datum.text))
        ? `the key ${key}`
        : 'this key';
    if (earlier) throw new KustardError(`${shown} is also given at ${showPlace(earlier)}`, place);
    size += datum.kind === 'bytes' ? datum.bytes.length : datum.text.length;
    if (size > scope.build.operator['max-output-size'])
      scope.build.refuse('the generator makes too much', 'max-output-size', place);
    places.set(key, place);
    data.set(key, datum);
  };
  for (const entry of [...fields.scalars('envs'), ...(fields.text('env') ? [fields.scalar('env')] : [])]) {
    refuseStrayLiteral(scope, entry, entry.text);
    const file = await scope.open(entry);
    for (const [key, value] of await readEnvFile(scope, file))
      add([key, file.secret ? allSecret(value) : value], value);
  }
  for (const entry of fields.scalars('literals')) add(readLiteral(entry), entry);
  for (const entry of fields.scalars('files')) add(await readFile(scope, entry), entry);
  return data;
}
