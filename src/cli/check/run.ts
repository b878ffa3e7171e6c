import type { Command } from 'commander';
import { onlyNew } from '../../check/findings/only-new.js';
import { type CheckReport, reportOf } from '../../check/findings/report.js';
import { asGithub } from '../../check/formats/github.js';
import { asSarif } from '../../check/formats/sarif.js';
import { asText } from '../../check/formats/text.js';
import { KustardError } from '../../diagnostics/error.js';
import { parseKubeVersion } from '../../kubernetes/api/versions.js';
import { wantsApplications } from '../apps/flags.js';
import { readSettings } from '../options/settings.js';
import { withSignals } from '../session/host.js';
import { tuneForShortRun } from '../session/tune.js';
import { useColor } from '../terminal/color.js';
import { print } from '../terminal/output.js';
import { tellWarnings } from '../terminal/warnings.js';
import type { CheckFlags, CheckRun } from './check-run.js';
import { readCrds } from './crd-files.js';
import { checkFolders } from './folders.js';

const FORMATS: Record<CheckFlags['format'], (report: CheckReport, hasColor: boolean) => string> = {
  text: asText,
  json: (report) => `${JSON.stringify(report, null, 2)}\n`,
  github: asGithub,
  sarif: asSarif,
};

export async function runCheck(dirs: readonly string[], command: Command): Promise<void> {
  tuneForShortRun();
  const flags = command.opts<CheckFlags>();
  if (wantsApplications(flags) && (dirs.length > 0 || flags.recursive)) {
    throw new KustardError('--apps and --app choose what is checked, so they take no folder and no --recursive');
  }
  const given = await readSettings(command);
  const minor = parseKubeVersion(flags.kubeVersion ?? given.env.get('KUBE_VERSION'));
  // Charts and `substitute` see the same cluster. `validate` would end a render at its errors, not report them.
  const env = flags.kubeVersion ? new Map(given.env).set('KUBE_VERSION', flags.kubeVersion) : given.env;
  const helmVersion = given.operator['helm-kube-version'] || (env.get('KUBE_VERSION') ?? '');
  const operator = { ...given.operator, 'helm-kube-version': helmVersion };
  const settings = { ...given, env, operator, settings: { ...given.settings, validate: false } };
  const options = { minor, crds: await readCrds(flags.crds ?? [], settings.operator) };
  const { now, before } = await withSignals(settings, async (session) => {
    const run: CheckRun = { flags, settings, session, options };
    return wantsApplications(flags)
      ? (await import('./applications.js')).checkApplications(run)
      : checkFolders(dirs, run);
  });
  const report = reportOf(before ? onlyNew(now, before) : now, minor);
  tellWarnings(settings.notices);
  await print(FORMATS[flags.format](report, useColor(flags.color)));
  process.exitCode = report.findings.some(({ rule }) => rule === 'build') ? 2 : Number(report.errors > 0);
}
