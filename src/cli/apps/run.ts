import type { Command } from 'commander';
import type { Skipped } from '../../applications/application.js';
import type { FoundApplications } from '../../applications/find.js';
import { describeApplications, unrendered } from '../../applications/listing.js';
import { selectApplications } from '../../applications/select.js';
import type { Workspace } from '../../applications/workspace.js';
import { hide } from '../../secrets/mask.js';
import { writeDocuments } from '../../yaml/write.js';
import { readSettings } from '../options/settings.js';
import { withSignals } from '../session/host.js';
import { tuneForShortRun } from '../session/tune.js';
import { print } from '../terminal/output.js';
import { tellWarnings } from '../terminal/warnings.js';
import type { ApplicationFlags } from './flags.js';
import { withWorkspace } from './select.js';
import { showTable, tellSkipped } from './show.js';

interface AppsFlags extends ApplicationFlags {
  readonly format: 'table' | 'yaml' | 'json';
}

export async function runApps(paths: readonly string[], command: Command): Promise<void> {
  tuneForShortRun();
  const flags = { ...command.opts<AppsFlags>(), apps: paths };
  const settings = await readSettings(command);
  const { found, text, skipped } = await withSignals(settings, (options) =>
    withWorkspace(flags, settings, options, async (workspace, inside) => {
      const found = await selectApplications(workspace, inside, flags);
      return { found, ...(await listing(workspace, found, flags)) };
    }),
  );
  await print(text);
  const isEmpty = found.applications.length + found.skipped.length === 0;
  tellWarnings([...settings.notices, ...(isEmpty ? [`no Application is defined in ${paths.join(', ')}`] : [])]);
  tellSkipped(skipped);
  if (found.skipped.some(({ broken, namesake }) => broken && !namesake)) process.exitCode = 1;
}

/** What goes to stdout, and what is left to tell on stderr. */
async function listing(
  workspace: Workspace,
  found: FoundApplications,
  flags: AppsFlags,
): Promise<{ text: string; skipped: readonly Skipped[] }> {
  if (flags.format === 'json')
    return { text: `${JSON.stringify(await describeApplications(workspace, found), undefined, 2)}\n`, skipped: [] };
  // An Application that does not render may be an app of apps.
  const unfollowed = flags.children === false ? [] : await unrendered(workspace, found.applications);
  const skipped = [...found.skipped, ...unfollowed];
  if (flags.format === 'table') return { text: showTable(found.applications), skipped };
  // Like `argocd appset generate`, YAML shows all that a set generates.
  const namesakes = flags.app ? [] : found.skipped.flatMap(({ namesake }) => namesake ?? []);
  return { text: writeDocuments([...found.applications, ...namesakes].map(({ doc }) => hide(doc))), skipped };
}
