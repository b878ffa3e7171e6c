import { posix } from 'node:path';
import { KustardError } from '../diagnostics/error.js';
import { showUrl } from '../diagnostics/show-url.js';
import { looksRemote } from '../engine/interfaces/host.js';
import { folderAtRevision } from '../sources/revision/revision.js';
import { diffFolders } from './folders/folders.js';
import { findKustomize } from './folders/kustomize.js';
import type { Baseline, DiffReport } from './model.js';
import type { DiffRequest, DiffScope } from './request.js';

const COMPAT: Baseline = { kind: 'compat', name: 'kustard --compat' };

/** Compares kustomizations or Applications with a git revision, with a kustomize program, or with `compat`. */
export async function diffReport(request: DiffRequest): Promise<DiffReport> {
  refuseMisuse(request);
  const { cwd, paths, from, apps, hostOptions } = request;
  const kustomize =
    request.kustomize === undefined ? undefined : await findKustomize(request.kustomize, cwd, hostOptions);
  const revision =
    from === undefined ? undefined : await folderAtRevision(posix.resolve(cwd, paths[0] ?? '.'), from, hostOptions);
  let against = kustomize ? ({ kind: 'kustomize', name: kustomize.name } as const) : COMPAT;
  if (revision) against = { kind: 'revision', name: from as string, commit: revision.commit };
  try {
    if (!apps)
      return {
        against,
        noun: 'kustomization',
        ...(await diffFolders(request, { revision: revision?.contents, kustomize })),
      };
    const { diffApplications } = await import('./applications/applications.js');
    return { against, noun: 'Application', ...(await diffApplications(request, apps, revision)) };
  } finally {
    await revision?.close();
  }
}

function refuseMisuse({ paths, from, affected, kustomize, apps }: DiffScope): void {
  const url = paths.find(looksRemote);
  if (url && (from !== undefined || apps))
    throw new KustardError(`${apps ? '--apps' : '--from'} needs a folder in a working tree, not ${showUrl(url)}`);
  if (affected && from === undefined) throw new KustardError('--affected needs --from, to know what has changed');
  if (kustomize !== undefined && from !== undefined)
    throw new KustardError('--kustomize and --from each name the other side', undefined, 'Use one of them.');
  if (kustomize !== undefined && apps)
    throw new KustardError(
      '--kustomize compares folders, not Applications',
      undefined,
      'Name the folders, with --recursive.',
    );
}
