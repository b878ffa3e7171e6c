import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';

/** Where a URL leads. */
export interface Address {
  /** In lower case. An scp-like address has `ssh`. */
  readonly scheme: string;
  /** In lower case, with the port unless that is the scheme's own. Empty for `file`. */
  readonly host: string;
  /** Without a leading slash or a query. */
  readonly path: string;
  /** The user and password, as written. */
  readonly userInfo: string;
}

export const DEFAULT_PORTS: Readonly<Record<string, string>> = {
  http: '80',
  https: '443',
  oci: '443',
  ssh: '22',
  git: '9418',
};
const HOST = String.raw`(\w[\w.-]*|\[[0-9a-f:.]+\])`;
const WITH_SCHEME = new RegExp(
  String.raw`^([a-z][a-z0-9+.-]*)://(?:([^/?#@\[\]\s]*)@)?${HOST}(?::(\d{0,5}))?(?:/([^?#]*))?(?:[?#].*)?$`,
  'i',
);
const SCP_LIKE = new RegExp(String.raw`^(?:(\w[\w.-]*)@)?${HOST}:(?![:-]|//)(.+)$`, 'i');

/**
 * Takes only URLs that git, curl, ssh and helm all read in one way, because the operator's list and the choice of
 * credentials rest on this reading. Anything else could be an option, a local path or a transport helper to them.
 */
export function readAddress(url: string): Address | undefined {
  if (/[\p{Cc}\\]/u.test(url)) return undefined;
  if (/^file:\/\//i.test(url)) {
    return { scheme: 'file', host: '', path: url.replace(/^file:\/\/[^/]*\/?/i, ''), userInfo: '' };
  }
  const full = WITH_SCHEME.exec(url);
  if (full) {
    const [, written = '', userInfo = '', name = '', port = '', path = ''] = full;
    const scheme = written.toLowerCase();
    // Git decodes an ssh URL before it looks for the host, and takes a later `@[…]` for one.
    const afterHost = url.slice(url.indexOf(name, written.length + 3 + userInfo.length) + name.length);
    const misleading = /^-|%/.test(userInfo) || /[?#]|@\[/.test(percentDecoded(afterHost));
    if (misleading && (scheme === 'ssh' || scheme === 'git')) return undefined;
    const host = name.toLowerCase() + (port && port !== DEFAULT_PORTS[scheme] ? `:${port}` : '');
    return { scheme, host, path, userInfo };
  }
  const [, userInfo = '', host, path = ''] = SCP_LIKE.exec(url) ?? [];
  if (!host || path.includes('@[')) return undefined;
  return { scheme: 'ssh', host: host.toLowerCase(), path: path.replace(/^\//, ''), userInfo };
}

export function invalidUrl(url: string): KustardError {
  return new KustardError(`${JSON.stringify(showUrl(url))} is not a valid URL`);
}

export function addressOf(url: string): Address {
  const address = readAddress(url);
  if (!address) throw invalidUrl(url);
  return address;
}

/** Decodes `%xx`, and leaves text that is not validly encoded as it is. */
export function percentDecoded(text: string): string {
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

/** The parts of a URL that no message may show. A user name alone is a token, except with ssh. */
export function secretsOf({ scheme, userInfo }: Address): string[] {
  const colon = userInfo.indexOf(':');
  const secret = colon >= 0 || scheme !== 'ssh' ? userInfo.slice(colon + 1) : '';
  return secret ? [secret, percentDecoded(secret)] : [];
}
