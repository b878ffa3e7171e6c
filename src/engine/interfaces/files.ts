export type Found =
  | { readonly kind: 'file'; readonly path: string; readonly size: number }
  | { readonly kind: 'folder'; readonly path: string }
  | { readonly kind: 'missing' }
  /** The path, or a symlink on it, leaves the root. */
  | { readonly kind: 'outside' };

/**
 * The only way in which a build sees files: a folder on disk, an archive in memory or a git checkout.
 * Paths use `/` and are relative to the root, which is `.`.
 */
export interface FileTree {
  /**
   * Follows symlinks, and gives the real path of what is there. An absolute path is outside, unless the tree is a
   * person's whole disk.
   */
  find(path: string): Found;
  /** The bytes of a file that `find` gave. */
  read(path: string): Uint8Array;
  /** The names in a folder that `find` gave. */
  list(path: string): string[];
  /** A path as messages show it. */
  show(path: string): string;
  /** A folder on disk that holds the root, for programs that need real files. An archive unpacks on the first call. */
  onDisk(): Promise<string>;
}
