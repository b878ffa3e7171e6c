import type { CheckOptions } from '../../check/check.js';
import type { AppFindings } from '../../check/findings/finding.js';
import type { FolderAtRevision } from '../../sources/revision/revision.js';
import type { ApplicationFlags } from '../apps/flags.js';
import type { Settings } from '../options/settings.js';
import type { InterruptibleOptions } from '../session/host.js';
import type { ColorChoice } from '../terminal/color.js';

export interface CheckFlags extends ApplicationFlags {
  readonly recursive?: boolean;
  readonly from?: string;
  readonly kubeVersion?: string;
  readonly crds?: readonly string[];
  readonly format: 'text' | 'json' | 'github' | 'sarif';
  readonly color: ColorChoice;
}

export interface CheckRun {
  readonly flags: CheckFlags;
  readonly settings: Settings;
  readonly session: InterruptibleOptions;
  readonly options: CheckOptions;
}

/** The findings of the working tree, and with `--from` those of the revision. */
export interface Sides {
  readonly now: readonly AppFindings[];
  readonly before?: readonly AppFindings[] | undefined;
}

/** Runs `work` on the repository that holds `folder`, as it was at the revision of `--from`, if there is one. */
export async function atRevision<T>(
  folder: string,
  { flags, session }: CheckRun,
  work: (revision: FolderAtRevision) => Promise<T>,
): Promise<T | undefined> {
  if (flags.from === undefined) return undefined;
  const { folderAtRevision } = await import('../../sources/revision/revision.js');
  const revision = await folderAtRevision(folder, flags.from, session);
  return work(revision).finally(() => revision.close());
}
