import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { variableName } from '../../settings/table.js';
import type { HostOptions } from '../session/options.js';
import { type Address, addressOf, DEFAULT_PORTS, percentDecoded } from './address.js';

/** Where `url` leads, if this build may fetch from there. Every URL passes here: redirects and submodules too. */
export function admit(url: string, { operator, plugin }: HostOptions): Address {
  const address = addressOf(url);
  const refuse = (why: string, hint?: string): never => {
    throw new KustardError(`${showUrl(url)} cannot be fetched: ${why}`, undefined, hint);
  };
  if (!operator.remotes) refuse('remote sources are off', `The operator can set ${variableName('remotes')}=true.`);
  if (plugin && address.scheme === 'file') refuse('a plugin does not read file:// URLs');
  const allowed = operator['allowed-remotes'];
  if (allowed.length > 0 && !allowed.some((pattern) => allows(pattern, address))) {
    refuse('it is not among the allowed remotes', `The operator lists them in ${variableName('allowed-remotes')}.`);
  }
  return address;
}

function segmentsOf(path: string): string[] {
  return path
    .split('/')
    .filter(Boolean)
    .map((segment) => segment.replace(/(?<=.)\.git$/, ''));
}

/** A pattern is `[scheme://]host[:port][/path]` or `user@host:path`, and allows all that lies below it. */
function allows(pattern: string, address: Address): boolean {
  const spelt = pattern.replace(/^[^/@]+@([^/:]+):/, 'ssh://$1/');
  const [, scheme, host = '', path = ''] = /^(?:([a-z0-9+.-]+):\/\/)?(?:[^/]*@)?([^/]*)(.*)$/is.exec(spelt) ?? [];
  if (scheme ? scheme.toLowerCase() !== address.scheme : address.scheme === 'file') return false;
  const segments = segmentsOf(percentDecoded(address.path));
  // A server would resolve these, and so serve something that is not below the pattern.
  if (segments.some((segment) => /^\.\.($|;)|\\/.test(segment))) return false;
  const wanted = segmentsOf(percentDecoded(path));
  return (
    [address.host, `${address.host}:${DEFAULT_PORTS[address.scheme]}`].some((it) => matches(host.toLowerCase(), it)) &&
    wanted.length <= segments.length &&
    wanted.every((part, index) => matches(part, segments[index] as string))
  );
}

/** `*` stands for any text. */
function matches(pattern: string, text: string): boolean {
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.slice(at).endsWith(last);
}
