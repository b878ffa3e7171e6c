import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { invalidUrl, readAddress } from '../network/address.js';

/** What a kustomize URL says. */
export interface GitUrl {
  /** What git is given. It may hold credentials. */
  readonly repo: string;
  /** The folder in the repository, as the URL spells it. */
  readonly path: string;
  /** Empty for the default branch. */
  readonly ref: string;
  readonly timeoutSeconds: number;
  readonly submodules: boolean;
}

/** kustomize's default. */
export const DEFAULT_TIMEOUT_SECONDS = 27;

const SECONDS_IN: Readonly<Record<string, number>> = { ns: 1e-9, us: 1e-6, µs: 1e-6, ms: 1e-3, s: 1, m: 60, h: 3600 };

/** Whole seconds, or a duration as Go writes it, such as `1m30s`. Anything else is no duration. */
function durationOf(text: string): number {
  if (/^\+?\d+$/.test(text)) return Number(text);
  const parts = [...text.matchAll(/\+?(\d+(?:\.\d*)?|\.\d+)([nuµm]?s|m|h)/gy)];
  if (parts.map(([part]) => part).join('') !== text) return 0;
  return parts.reduce((sum, [, count, unit]) => sum + Number(count) * (SECONDS_IN[unit as string] as number), 0);
}

/** Where the repository's part of `path` ends and the folder's begins. */
function splitPath(path: string, isFile: boolean): [string, string] {
  const split = /^(.*?_git\/[^/]*)\/?(.*)$/s.exec(path) ?? /^(.*?)\/\/(.*)$/s.exec(path);
  // kustomize also splits `org/site.github.io` after `.git`, and then finds no repository.
  const found =
    split ?? /^(.*?\.git)(?:\/(.*))?$/s.exec(path) ?? (isFile ? [path, path] : /^([^/]*\/[^/]*)\/?(.*)$/s.exec(path));
  return [found?.[1] ?? '', (found?.[2] ?? '').replace(/^\//, '')];
}

/** Splits off all that stands before the repository's path, in the form that kustomize gives to git. */
function splitHost(location: string): [string, string] | undefined {
  const [, written = '', user = '', rest = ''] =
    /^(?:git::)?((?:ssh|https?|file):\/\/)?([a-z][a-z0-9-]*@)?(.*)$/is.exec(location) ?? [];
  const scheme = written.toLowerCase();
  if (scheme === 'file://') return [scheme, user + rest];
  const onGitHub = /^github\.com[/:]/i.test(rest);
  if (!scheme && !user && !onGitHub) return undefined;
  const end = rest.search(scheme ? /\// : /[/:]/) + 1;
  if (end === 0) return undefined;
  if (!onGitHub) return [scheme + user + rest.slice(0, end), rest.slice(end)];
  return [user || scheme === 'ssh://' ? `${user}github.com:` : 'https://github.com/', rest.slice(end)];
}

/** Refuses what git would take for an option, a refspec or a pattern. */
export function checkRef(ref: string): void {
  if (/^[-+]|[\p{Cc} ~^:?*[\\]|\.\.|@\{/u.test(ref)) {
    throw new KustardError(`${JSON.stringify(ref)} is not the name of a branch, tag or commit`);
  }
}

export function checkFolder(path: string): void {
  if (/^\.\.(\/|$)/.test(posix.normalize(path.replace(/^\/+/, '')))) {
    throw new KustardError(`the path ${path} leaves its repository`);
  }
}

/** Reads any form of git URL that kustomize takes. */
export function parseGitUrl(url: string): GitUrl {
  const [location = '', ...afterMark] = url.split('?');
  const [host, rest] = splitHost(location) ?? ['', ''];
  const [repoPath, path] = splitPath(rest, host === 'file://');
  if (!repoPath) {
    const hint = 'A git URL looks like https://host/org/repo//folder?ref=v1 or git@host:org/repo//folder.';
    throw new KustardError(`${JSON.stringify(showUrl(url))} names no git repository`, undefined, hint);
  }
  const repo = host + repoPath;
  if (!readAddress(repo)) throw invalidUrl(url);
  checkFolder(path);
  const query = new URLSearchParams(afterMark.join('?'));
  const ref = query.get('ref') || query.get('version') || '';
  checkRef(ref);
  return {
    repo,
    path,
    ref,
    timeoutSeconds: durationOf(query.get('timeout') ?? '') || DEFAULT_TIMEOUT_SECONDS,
    submodules: !/^(0|f|F|false|False|FALSE)$/.test(query.get('submodules') ?? ''),
  };
}

/** A submodule's URL. `./` and `../` start from the repository that holds it. */
export function submoduleUrl(parent: string, url: string): string {
  if (url.startsWith('/')) return `file://${url}`;
  if (!/^\.\.?\//.test(url)) return url;
  const [, host = '', path = ''] = /^([a-z]+:\/\/[^/]*|[^:]*:)(.*)$/is.exec(parent) ?? [];
  return host + posix.join(path, url);
}
