import type { Limits } from '../../settings/table.js';
import { checkSize } from '../session/sizes.js';

export type Git = (args: readonly string[]) => Promise<string>;

/** Where a commit holds another repository's commit. */
export interface GitLink {
  readonly path: string;
  readonly commit: string;
}

export interface Submodule extends GitLink {
  /** As `.gitmodules` spells it. */
  readonly url: string;
}

/** Lists a commit's links, and refuses one that is too large to check out: a small pack can hold a huge tree. */
export async function listCommit(git: Git, commit: string, name: string, limits: Limits): Promise<GitLink[]> {
  const listing = await git(['ls-tree', '-r', '-t', '-l', '-z', '--full-tree', commit]);
  const links: GitLink[] = [];
  let entries = 0;
  let bytes = 0;
  for (const [, type, id = '', size, path = ''] of listing.matchAll(/\d+ (\w+) (\w+) +(\S+)\t([^\0]*)\0/gy)) {
    if (type === 'commit') links.push({ path, commit: id });
    bytes += Number(size) || 0;
    checkSize(name, ++entries, bytes, limits);
  }
  return links;
}

/** The links that `git submodule update --init` would fill. */
export async function submodulesOf(git: Git, commit: string, links: readonly GitLink[]): Promise<Submodule[]> {
  if (links.length === 0 || !(await git(['ls-tree', commit, '.gitmodules']))) return [];
  const listing = await git(['config', '--list', '--no-includes', '-z', `--blob=${commit}:.gitmodules`]);
  const settings = new Map<string, string>();
  const sectionAt = new Map<string, string>();
  for (const entry of listing.split('\0')) {
    const [key = '', value = ''] = entry.split('\n');
    settings.set(key, value);
    if (/^submodule\..*\.path$/.test(key)) sectionAt.set(value.replace(/\/$/, ''), key.slice(0, -'.path'.length));
  }
  return links.flatMap((link) => {
    const section = sectionAt.get(link.path);
    const url = settings.get(`${section}.url`);
    return section && url && settings.get(`${section}.update`) !== 'none' ? [{ ...link, url }] : [];
  });
}
