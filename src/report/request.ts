import { deepGlob } from '../applications/patterns.js';
import { NOWHERE } from '../diagnostics/place.js';
import { tidyPath } from '../engine/interfaces/paths.js';
import type { AppSettings } from '../settings/table.js';
import type { HostOptions } from '../sources/host.js';

/** The flags of `diff` that say what to compare. Paths are on disk, and may be relative to `cwd`. */
export interface DiffScope {
  readonly cwd: string;
  /** Folders with a kustomization, or git URLs. With `apps`, the files and folders that define Applications. */
  readonly paths: readonly string[];
  readonly recursive?: boolean | undefined;
  readonly exclude?: readonly string[] | undefined;
  readonly from?: string | undefined;
  readonly affected?: boolean | undefined;
  readonly kustomize?: string | undefined;
  readonly apps?: ApplicationScope | undefined;
}

export interface ApplicationScope {
  /** Only the Applications with these names, in which `*` stands for any text. */
  readonly names?: readonly string[] | undefined;
  /** The file of cluster Secrets. */
  readonly clusters?: string | undefined;
  /** The folder that stands for each repository's URL. */
  readonly repos?: Readonly<Record<string, string>> | undefined;
  readonly children?: boolean | undefined;
}

export interface DiffRequest extends DiffScope {
  /** The variables that builds can read. */
  readonly env: ReadonlyMap<string, string>;
  readonly defaults?: Partial<AppSettings> | undefined;
  readonly settings?: Partial<AppSettings> | undefined;
  readonly hostOptions: HostOptions;
}

/** As in `.gitignore`: a pattern covers all below what it matches, and one without a slash matches at any depth. */
export function exclusionTest(patterns: readonly string[] = []): (name: string) => boolean {
  const tests = patterns.flatMap((written) => {
    const pattern = tidyPath(written);
    const anchored = /\/./.test(written) ? pattern : `**/${pattern}`;
    return [anchored, `${anchored}/**`].map((glob) => deepGlob(glob, NOWHERE));
  });
  return (name) => tests.some((matches) => matches(name));
}
