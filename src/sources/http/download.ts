import { STATUS_CODES } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { type Dispatcher, request } from 'undici';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { overLimit } from '../../settings/limits.js';
import { invalidUrl, percentDecoded } from '../network/address.js';
import { admit } from '../network/policy.js';
import type { Session } from '../session/session.js';
import { checkSize } from '../session/sizes.js';
import { systemReason } from '../system/errors.js';
import { connections } from './connections.js';

const MOST_REDIRECTS = 10;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export type Download = (url: string, signal: AbortSignal) => Promise<Uint8Array>;

function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw invalidUrl(text);
  return url;
}

/** Object stores send a file that was uploaded compressed in that form, whatever the request accepts. */
function contentOf({ headers, body }: Dispatcher.ResponseData): Readable {
  const isPacked = String(headers['content-encoding']).toLowerCase() === 'gzip';
  return isPacked ? pipeline(body, createGunzip(), () => {}) : body;
}

/** Downloads files. Each redirect must be an allowed remote, and a URL's password goes only to its own origin. */
export function downloader(session: Session): Download {
  const dispatcherFor = connections(session);
  let total = 0;

  async function get(first: URL, shown: string, signal: AbortSignal): Promise<Dispatcher.ResponseData> {
    const login = first.username || first.password ? percentDecoded(`${first.username}:${first.password}`) : '';
    for (let url = first, redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const bare = url.origin + url.pathname + url.search;
      admit(url.origin + url.pathname, session.options);
      const headers: Record<string, string> = { 'user-agent': 'kustard' };
      if (login && url.origin === first.origin)
        headers.authorization = `Basic ${Buffer.from(login).toString('base64')}`;
      const response = await request(bare, { dispatcher: dispatcherFor(url), headers, signal });
      const { statusCode, headers: answer, body } = response;
      if (statusCode >= 200 && statusCode < 300) return response;
      body.on('error', () => {}).destroy();
      if (!REDIRECTS.has(statusCode) || typeof answer.location !== 'string') {
        throw new KustardError(
          `cannot download ${shown}: the server answered ${statusCode} ${STATUS_CODES[statusCode] ?? ''}`.trim(),
        );
      }
      url = webUrl(answer.location, url);
    }
    throw new KustardError(`cannot download ${shown}: it redirects more than ${MOST_REDIRECTS} times`);
  }

  async function bytesOf(url: string, signal: AbortSignal): Promise<Uint8Array> {
    const limit = session.options.operator['max-file-size'];
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of contentOf(await get(webUrl(url), showUrl(url), signal))) {
      size += chunk.length;
      if (size > limit) throw overLimit(`${showUrl(url)} is too large`, 'max-file-size', limit);
      total += chunk.length;
      checkSize('what this build downloads', 0, total, session.options.operator);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  }

  return (url, signal) =>
    session.showing(`Downloading ${showUrl(url)}`, async () => {
      // undici heeds the signal only once it has a connection.
      const aborted = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
      try {
        return await Promise.race([bytesOf(url, signal), aborted]);
      } catch (error) {
        signal.throwIfAborted();
        if (error instanceof KustardError) throw error;
        throw new KustardError(`cannot download ${showUrl(url)}: ${systemReason(error)}`);
      }
    });
}
