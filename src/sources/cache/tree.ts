import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { addTo } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import type { Session } from '../session/session.js';
import { readRange } from '../system/read-range.js';
import { linkFollower, staysInside } from '../trees/links.js';
import { systemPath } from '../trees/names.js';
import type { Item, Snapshot } from './snapshot.js';

/** A snapshot and where it stands in a tree: at `.`, or in an empty folder of an earlier one, as a submodule does. */
export interface Mount {
  readonly at: string;
  readonly snapshot: Snapshot<unknown>;
}

/** Reads snapshots as one tree until the session closes. Messages show `label` before each path. */
export function snapshotTree(mounts: readonly Mount[], label: string, session: Session): FileTree {
  const entries = new Map<string, { readonly item: Item; readonly descriptor: number }>();
  const folders = new Map<string, string[]>();
  for (const { at, snapshot } of mounts) {
    for (const item of snapshot.items) {
      const path = at === '.' ? item.path : `${at}/${item.path}`;
      entries.set(path, { item, descriptor: snapshot.descriptor });
      addTo(folders, posix.dirname(path), posix.basename(path));
    }
  }
  const show = (path: string): string => (label && path === '.' ? label.replace(/\/+$/, '') : label + path);

  const find = linkFollower((path) => entries.get(path)?.item);

  function read(path: string): Uint8Array {
    // Once the session has closed, the descriptor's number may belong to another file.
    session.signal.throwIfAborted();
    const entry = entries.get(path);
    if (entry?.item.kind !== 'file') throw new KustardError(`cannot read ${show(path)}: it is not a file`);
    return readRange(entry.descriptor, entry.item.offset, entry.item.size);
  }

  function unpack(): string {
    const root = session.scratch();
    const at = (path: string): string | Buffer => systemPath(join(root, path));
    // Links go last, so that nothing is written through one where the disk ignores case.
    for (const [path, { item }] of entries) {
      if (item.kind === 'folder') mkdirSync(at(path), { recursive: true });
      if (item.kind === 'file') writeFileSync(at(path), read(path), { mode: item.executable ? 0o755 : 0o644 });
    }
    for (const [path, { item }] of entries) {
      if (item.kind === 'link' && staysInside(find(path))) symlinkSync(systemPath(item.target), at(path));
    }
    return root;
  }

  let unpacked: string | undefined;
  return {
    find,
    read,
    list: (path) => (folders.get(path) ?? []).toSorted(),
    show,
    async onDisk() {
      unpacked ??= unpack();
      return unpacked;
    },
  };
}
