import { remembered } from '../../collections/groups.js';
import type { ReferenceRow } from '../fields/reference-row.js';
import { RowPaths } from './row-paths.js';

export interface RankedRow {
  readonly row: ReferenceRow;
  /** Its place in its table. */
  readonly rank: number;
}

interface Table {
  readonly kinds: ReadonlySet<string>;
  /** The kinds that no row names share one entry, so that input cannot make this grow. */
  readonly paths: Map<string, RowPaths<RankedRow>>;
}

const TABLES = new WeakMap<readonly ReferenceRow[], Table>();

export function isFor({ from }: ReferenceRow, kind: string): boolean {
  return from === undefined || from.split(' ').includes(kind);
}

/** The paths of a table's rows for one kind. They are read when an object first needs them. */
export function pathsFor(rows: readonly ReferenceRow[], kind: string): RowPaths<RankedRow> {
  const table = remembered(TABLES, rows, () => ({
    kinds: new Set(rows.flatMap(({ from }) => from?.split(' ') ?? [])),
    paths: new Map(),
  }));
  return remembered(table.paths, table.kinds.has(kind) ? kind : '', () => {
    const paths = new RowPaths<RankedRow>();
    for (const [rank, row] of rows.entries()) {
      if (isFor(row, kind)) for (const path of row.at) paths.add(path, { row, rank });
    }
    return paths;
  });
}
