import type { Command } from 'commander';
import { writeJsonForArgoCd } from '../../argocd/json.js';
import { readSettings } from '../options/settings.js';
import { isInPlace, refuseEnvFileOfRepository } from '../session/root.js';
import { buildTarget } from '../session/target.js';
import { type Format, formatManifests } from '../terminal/manifests.js';
import { print } from '../terminal/output.js';
import { tellWarnings } from '../terminal/warnings.js';

interface BuildFlags {
  readonly output?: string;
  readonly format: Format;
  readonly reorder?: 'legacy' | 'none';
  readonly enableManagedbyLabel?: boolean;
}

const FOR_CONTAINERS = 'has no effect: it is for functions in containers, which kustard does not run';

const FLAG_NOTICES: Readonly<Record<string, string>> = {
  '--reorder': 'is deprecated: use sortOptions in the kustomization',
  '--enable-managedby-label': 'is deprecated: use managedByLabel in buildMetadata',
  '--as-current-user': FOR_CONTAINERS,
  '--network': FOR_CONTAINERS,
  '--network-name': FOR_CONTAINERS,
  '--mount': FOR_CONTAINERS,
  '--env': FOR_CONTAINERS,
};

export async function runBuild(dir: string, command: Command): Promise<void> {
  const flags = command.opts<BuildFlags>();
  if (isInPlace()) refuseEnvFileOfRepository(command.opts().envFile, process.cwd());
  const settings = await readSettings(command);
  const { objects, warnings } = await buildTarget(dir, settings, {
    encryptedFiles: 'decrypt',
    reorder: flags.reorder,
    managedByLabel: flags.enableManagedbyLabel || settings.env.get('KUSTOMIZE_ENABLE_MANAGEDBY_LABEL') === 'on',
  });
  const docs = objects.map(({ doc }) => doc);
  tellWarnings([...settings.notices, ...flagNotices(command)], warnings);
  if (flags.output) (await import('./save.js')).saveManifests(docs, flags.output, flags.format);
  // In kustomize's place the reader is Argo CD, which parses JSON several times faster than YAML.
  else if (isInPlace() && command.getOptionValueSource('format') === 'default')
    await print(docs.map((doc) => `${writeJsonForArgoCd(doc)}\n`).join(''));
  else await print(formatManifests(docs, flags.format));
}

function flagNotices(command: Command): string[] {
  return command.options.flatMap((option) => {
    const notice = FLAG_NOTICES[option.long ?? ''];
    return notice && command.getOptionValue(option.attributeName()) ? `${option.long} ${notice}` : [];
  });
}
