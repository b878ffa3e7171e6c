import { readFileSync } from 'node:fs';
import { basename, posix } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { overLimit } from '../../settings/limits.js';
import { admit } from '../network/policy.js';
import type { HostOptions } from '../session/options.js';
import { errorCode } from '../system/errors.js';
import { systemPath } from '../trees/names.js';

const SCHEMA_FILE = 'values.schema.json';
const LINK_KEYS = new Set(['$ref', '$dynamicRef', '$recursiveRef', '$schema']);
/** Helm carries these within itself. */
const STANDARD = /^https?:\/\/json-schema\.org\/(draft[-/][\w/-]+\/)?schema#?$/;
/** Helm's own limit on an unpacked chart. */
const MOST_UNPACKED = 100 * 2 ** 20;

/**
 * Helm loads what a values schema refers to, from the network or from this disk. So a chart's schemas, those of its
 * packed subcharts included, may refer only to themselves and to allowed remotes.
 */
export async function checkSchemas(chartFiles: readonly string[], options: HostOptions): Promise<void> {
  const waiting = chartFiles
    .filter(isOfInterest)
    .map((name) => ({ name, read: (): Buffer => readFileSync(systemPath(name)) }));
  let room = Math.min(MOST_UNPACKED, options.operator['max-unpacked-size']);
  for (const { name, read } of waiting) {
    if (basename(name) === SCHEMA_FILE) {
      checkSchema(read().toString(), options);
      continue;
    }
    const archive = unzipped(read(), room, options);
    room -= archive.length;
    const { Parser } = await import('tar');
    await new Promise((resolve, reject) => {
      const parser = new Parser({
        strict: true,
        filter: (path) => isOfInterest(asHelmReads(path)),
        onReadEntry(entry) {
          const chunks: Buffer[] = [];
          entry.on('data', (chunk) => chunks.push(chunk));
          waiting.push({ name: asHelmReads(entry.path), read: () => Buffer.concat(chunks) });
        },
      });
      parser.on('end', resolve).on('error', () => reject(damaged()));
      parser.end(archive);
    });
  }
}

function asHelmReads(path: string): string {
  return posix.resolve('/', path.replaceAll('\\', '/'));
}

function isOfInterest(path: string): boolean {
  return basename(path) === SCHEMA_FILE || /\/charts\/[^_./][^/]*\.tgz$/.test(path);
}

function damaged(): KustardError {
  return new KustardError('a packed subchart is damaged');
}

function unzipped(packed: Buffer, room: number, { operator }: HostOptions): Buffer {
  try {
    const archive = gunzipSync(packed, { maxOutputLength: Math.max(room, 1) });
    // The tar reader would unpack a second layer, without a limit.
    if (archive[0] !== 0x1f) return archive;
  } catch (error) {
    if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE') {
      if (operator['max-unpacked-size'] >= MOST_UNPACKED)
        throw new KustardError("the subcharts are larger than helm's limit");
      throw overLimit('the subcharts are too large', 'max-unpacked-size', operator['max-unpacked-size']);
    }
  }
  throw damaged();
}

function checkSchema(text: string, options: HostOptions): void {
  const links: string[] = [];
  try {
    JSON.parse(text.replace(/^\uFEFF/, '').trim() || '{}', (key, value) => {
      if (typeof value === 'string' && LINK_KEYS.has(key)) links.push(value);
      return value;
    });
  } catch {
    throw new KustardError(`a chart's ${SCHEMA_FILE} is not valid JSON`);
  }
  for (const link of links) {
    const target = link.split('#', 1)[0] as string;
    if (target === '' || STANDARD.test(link) || /^urn:/i.test(target)) continue;
    if (/^https?:\/\//i.test(target)) admit(target, options);
    else if (options.plugin) {
      throw new KustardError(`a chart's ${SCHEMA_FILE} refers to ${showUrl(target)}, which is outside the chart`);
    }
  }
}
