import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, type PathLike, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { addTo } from '../../collections/groups.js';
import type { Session } from '../session/session.js';
import { systemPath } from '../trees/names.js';
import { gitIn, pathIn, unreadable } from './git.js';

/**
 * A revision as it differs from the working tree. Only the files that differ are copied out, and the working tree
 * serves for the rest. It is plain data, so that another thread can use it. Paths start at the repository's root.
 */
export interface RevisionContents {
  /** The working tree's folder on disk. */
  readonly root: string;
  /** The folder on disk that has the revision's versions of the changed files. */
  readonly copies: string;
  /** Where more may be written. It goes when the revision is closed. */
  readonly scratch: string;
  /** The names in each of the revision's folders. */
  readonly folders: Map<string, string[]>;
  /** Its files and symlinks. */
  readonly files: Set<string>;
  readonly symlinks: Set<string>;
  /** What was changed, added or removed since. A folder that git does not track stands for all that it holds. */
  readonly changed: Set<string>;
}

interface GitBlob {
  readonly mode: string;
  readonly object: string;
}

/** More would not fit on every system's command line. */
const MOST_ARGUMENTS = 500;

export async function readContents(root: string, id: string, session: Session): Promise<RevisionContents> {
  const contents: RevisionContents = {
    root,
    copies: session.scratch(),
    scratch: session.scratch(),
    folders: new Map([['.', []]]),
    files: new Set(),
    symlinks: new Set(),
    changed: new Set(),
  };
  await addRepository(contents, '', id, session);
  return contents;
}

/** `prefix` is empty, or a submodule's path with a closing slash. */
async function addRepository(contents: RevisionContents, prefix: string, id: string, session: Session): Promise<void> {
  const { root, copies, folders, files, symlinks, changed } = contents;
  const git = gitIn(join(root, prefix), session, unreadable(id));
  const withOwnIndex = gitIn(join(root, prefix), session, unreadable(id), {
    GIT_INDEX_FILE: join(session.scratch(), 'index'),
  });
  const records = async (...args: string[]): Promise<string[]> => (await git(args)).split('\n').slice(0, -1);
  const [listing, touched, tagged] = await Promise.all([
    records('ls-tree', '-r', '-t', id),
    records('diff-index', '--name-only', '--ignore-submodules=dirty', id, '--'),
    records('ls-files', '-v', '--cached', '--others', '--directory'),
    withOwnIndex(['read-tree', id]),
  ]);

  const submodules: [path: string, commit: string][] = [];
  const blobs = new Map<string, GitBlob>();
  for (const record of listing) {
    const tab = record.indexOf('\t');
    const [mode = '', type, object = ''] = record.slice(0, tab).split(' ');
    const path = prefix + pathIn(record.slice(tab + 1));
    addTo(folders, posix.dirname(path), posix.basename(path));
    if (type === 'blob') files.add(path);
    else folders.set(path, []);
    if (type === 'blob') blobs.set(path, { mode, object });
    if (mode === '120000') symlinks.add(path);
    // A submodule that was never initialised is an empty folder in the working tree too.
    if (type === 'commit' && existsSync(join(root, path, '.git'))) submodules.push([path, object]);
  }

  // Any tag but H marks a file that git does not watch: untracked, assumed unchanged, or outside a sparse checkout.
  const unwatched = tagged.filter((record) => record[0] !== 'H').map((record) => record.slice(2));
  // Git also suspects a file whose time alone has changed, and so every file of a checkout that was copied.
  const suspects = [...new Set([...touched, ...unwatched].map(pathIn))].filter(
    (path) => !isBlob(systemPath(join(root, prefix, path)), blobs.get(prefix + path)),
  );
  const wanted = suspects.filter((path) => files.has(prefix + path));
  if (wanted.length) {
    mkdirSync(join(copies, prefix), { recursive: true });
    const canName = wanted.length <= MOST_ARGUMENTS && wanted.every((path) => systemPath(path) === path);
    const which = canName ? ['--', ...wanted] : ['--all'];
    await withOwnIndex(['checkout-index', `--prefix=${copies}/${prefix}`, ...which]);
  }
  for (const path of suspects.map((suspect) => prefix + suspect)) {
    if (!files.has(path) || !sameFile(systemPath(join(root, path)), systemPath(join(copies, path)))) changed.add(path);
  }
  for (const [path, commit] of submodules) await addRepository(contents, `${path}/`, commit, session);
}

function isBlob(file: PathLike, blob: GitBlob | undefined): boolean {
  if (!blob || !existsSync(file)) return false;
  const stats = lstatSync(file);
  if (!stats.isFile() || blob.mode !== (stats.mode & 0o100 ? '100755' : '100644')) return false;
  const hash = createHash(blob.object.length === 40 ? 'sha1' : 'sha256');
  return hash.update(`blob ${stats.size}\0`).update(readFileSync(file)).digest('hex') === blob.object;
}

/** A file that git converts on checkout is not its blob, and may be unchanged all the same. */
function sameFile(one: PathLike, other: PathLike): boolean {
  if (!existsSync(one)) return false;
  const [a, b] = [lstatSync(one), lstatSync(other)];
  const alike = a.isFile() && b.isFile() && a.size === b.size && !((a.mode ^ b.mode) & 0o100);
  return alike && readFileSync(one).equals(readFileSync(other));
}
