import type { Place } from '../yaml/source.js';
import type { FileTree } from './files.js';

/** A folder of a git repository at one commit. */
export interface Checkout {
  /** The whole repository. Within one build, one commit is always the same object. */
  readonly files: FileTree;
  /** The folder that the URL names, as it spells it. */
  readonly path: string;
  /** The URL's repository, without credentials, and its ref: what origin annotations show. */
  readonly repo: string;
  readonly ref: string;
}

/** Fetches for one build. `place` is the entry that asked, for errors. Asking twice for one URL fetches once. */
export interface Remotes {
  /** What a `resources` or `components` entry that looks like a URL holds: a file's bytes, or a repository's folder. */
  open(url: string, place: Place): Promise<Uint8Array | Checkout>;
  /** The bytes of a file on HTTP or HTTPS. */
  download(url: string, place: Place): Promise<Uint8Array>;
}

/** All that a build may do beyond reading its files. What is absent is refused. */
export interface Host {
  readonly remotes?: Remotes | undefined;
}

/** Whether kustomize would try an entry as a git repository or a download. */
export function looksRemote(entry: string): boolean {
  return /^(git::)?((https?|ssh|file):\/\/|github\.com[/:]|[a-z][a-z0-9-]*@)/i.test(entry);
}

/** A URL as messages may show it: without a user, a password or a query's secrets. */
export function showUrl(url: string): string {
  return url
    .replace(/^((?:git::)?(?!ssh:)[a-z][a-z0-9+.-]*:\/\/)[^/]*@/i, '$1')
    .replace(/^((?:git::)?ssh:\/\/[^/:@]*):[^/]*@/i, '$1@')
    .replace(/([?&](?!(?:ref|version|timeout|submodules)=)[^=&]*=)[^&]*/g, '$1***');
}
