import type { Command } from 'commander';
import { KustardError } from '../../diagnostics/error.js';
import { diffReport } from '../../report/diff.js';
import { asJson } from '../../report/formats/json.js';
import { asMarkdown, type MarkdownOptions } from '../../report/formats/markdown/markdown.js';
import { asNames, asText } from '../../report/formats/text.js';
import { type DiffReport, exitStatusOf, statusOf } from '../../report/model.js';
import type { DiffScope } from '../../report/request.js';
import { type ApplicationFlags, wantsApplications } from '../apps/flags.js';
import { readRepoFlag } from '../apps/select.js';
import { readSettings } from '../options/settings.js';
import { withSignals } from '../session/host.js';
import { tuneForShortRun } from '../session/tune.js';
import { type ColorChoice, useColor } from '../terminal/color.js';
import { print, tell } from '../terminal/output.js';
import { tellWarnings } from '../terminal/warnings.js';

interface DiffFlags
  extends Pick<DiffScope, 'from' | 'recursive' | 'affected' | 'exclude' | 'kustomize'>,
    ApplicationFlags,
    MarkdownOptions {
  readonly nameOnly?: boolean;
  readonly format: 'text' | 'json' | 'markdown';
  readonly color: ColorChoice;
}

export async function runDiff(dirs: readonly string[], command: Command): Promise<void> {
  tuneForShortRun();
  const flags = command.opts<DiffFlags>();
  const scope = scopeOf(dirs, flags);
  const settings = await readSettings(command);
  const report = await withSignals(settings, (hostOptions) => diffReport({ ...scope, ...settings, hostOptions }));
  const unlisted = report.apps.filter(({ isDefinition }) => isDefinition && flags.nameOnly);
  tellWarnings([
    ...settings.notices,
    ...unlisted.map(({ name }) => `the Applications of ${name} cannot be listed here`),
  ]);
  process.exitCode = exitStatusOf(report);
  // Like `build`, a command for one folder has nothing to print when that fails.
  const [alone] = scope.paths.length === 1 && !scope.recursive && !scope.apps && !scope.affected ? report.apps : [];
  if (alone && statusOf(alone, report.against) === 'failed') tell(`${alone.error}\n`);
  else await print(show(report, flags));
}

function scopeOf(dirs: readonly string[], flags: DiffFlags): DiffScope {
  const { from, recursive, exclude, kustomize, app: names, clusters, repo = [], children } = flags;
  const byApplication = wantsApplications(flags);
  if (byApplication && dirs.length && flags.apps)
    throw new KustardError(
      `${dirs[0]} is given beside --apps`,
      undefined,
      'Repeat --apps for each path that defines Applications.',
    );
  return {
    cwd: process.cwd(),
    paths: flags.apps ?? (dirs.length ? dirs : ['.']),
    from,
    recursive,
    exclude,
    kustomize,
    affected: flags.affected ?? (flags.nameOnly && from !== undefined ? true : undefined),
    apps: byApplication ? { names, clusters, repos: Object.fromEntries(repo.map(readRepoFlag)), children } : undefined,
  };
}

function show(report: DiffReport, flags: DiffFlags): string {
  if (flags.nameOnly) return asNames(report);
  if (flags.format === 'json') return asJson(report);
  return flags.format === 'markdown' ? asMarkdown(report, flags) : asText(report, useColor(flags.color));
}
