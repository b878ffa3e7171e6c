import { KustardError } from '../../diagnostics/error.js';

export type Item =
  | Folder
  | { readonly kind: 'file'; readonly size: number; readonly executable: boolean; readonly offset: number }
  | { readonly kind: 'link'; readonly target: string };

/** Plain files of one folder that follow one another in the archive, and so in its store. */
export interface FileRun {
  /** Joined by slashes. One text costs the garbage collector far less than many. */
  readonly names: string;
  readonly sizes: readonly number[];
  /** Where the first one's content starts. */
  readonly offset: number;
}

export function badEntry(path: string, what: string): KustardError {
  return new KustardError(`the archive's entry ${JSON.stringify(path.slice(0, 200))} ${what}`);
}

/** A folder of an archive. An app looks into few of a repository's folders, so files are indexed on the first look. */
export class Folder {
  readonly kind = 'folder';
  private readonly indexed = new Map<string, Item>();
  private runs: FileRun[] = [];
  private repeated: string | undefined;

  constructor(readonly path: string) {}

  get items(): ReadonlyMap<string, Item> {
    for (const { names, sizes, offset: start } of this.runs) {
      let offset = start;
      for (const [index, name] of names.split('/').entries()) {
        const size = sizes[index] as number;
        this.add(name, { kind: 'file', size, executable: false, offset });
        offset += size;
      }
    }
    this.runs = [];
    if (this.repeated !== undefined) throw badEntry(this.repeated, 'occurs twice');
    return this.indexed;
  }

  add(name: string, item: Item): void {
    if (this.indexed.has(name)) this.repeated ??= this.path === '.' ? name : `${this.path}/${name}`;
    this.indexed.set(name, item);
  }

  addRun(run: FileRun): void {
    this.runs.push(run);
  }
}
