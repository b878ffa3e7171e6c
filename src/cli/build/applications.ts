import type { Command } from 'commander';
import type { Application } from '../../applications/application.js';
import { unrendered } from '../../applications/listing.js';
import type { Output } from '../../applications/render/source.js';
import { selectApplications } from '../../applications/select.js';
import { KustardError } from '../../diagnostics/error.js';
import { harmless } from '../../diagnostics/harmless.js';
import { showPlace } from '../../diagnostics/place.js';
import type { MapNode } from '../../yaml/tree.js';
import type { ApplicationFlags } from '../apps/flags.js';
import { withWorkspace } from '../apps/select.js';
import { tellSkipped } from '../apps/show.js';
import { readSettings } from '../options/settings.js';
import { withSignals } from '../session/host.js';
import { tuneForShortRun } from '../session/tune.js';
import { type Format, formatManifests } from '../terminal/manifests.js';
import { print } from '../terminal/output.js';
import { tellWarnings } from '../terminal/warnings.js';
import { saveFolders, saveManifests } from './save.js';

interface Flags extends ApplicationFlags {
  readonly output?: string;
  readonly format: Format;
}

/** `build --apps`. One broken Application fails it whole. Those that cannot be rendered offline are told of. */
export async function buildApplications(command: Command): Promise<void> {
  tuneForShortRun();
  const flags = command.opts<Flags>();
  if (command.args.length > 0)
    throw new KustardError(`${command.args[0]} is one path too many: write --apps before each`);
  const settings = await readSettings(command);
  const outputs = new Map<Application, Output>();
  const skipped = await withSignals(settings, (options) =>
    withWorkspace({ ...flags, encryptedFiles: 'decrypt' }, settings, options, async (workspace, paths) => {
      const found = await selectApplications(workspace, paths, flags);
      for (const app of found.applications) {
        const rendered = await workspace.render(app);
        if (rendered.status === 'rendered') outputs.set(app, rendered);
      }
      return [...found.skipped, ...(await unrendered(workspace, found.applications))];
    }),
  );

  const isNeeded = (subject: string): boolean => flags.app?.some((name) => subject === `Application ${name}`) ?? false;
  const fatal = skipped.find(({ broken, subject }) => broken || isNeeded(subject) || outputs.size === 0);
  if (fatal) {
    if (skipped.length > 1) tellSkipped(skipped.filter((other) => other !== fatal));
    const error = fatal.error.retold({ reason: `${fatal.subject}: ${fatal.error.reason}` });
    error.chain.push(...fatal.error.chain);
    throw error;
  }
  if (outputs.size === 0)
    throw new KustardError(`no Application is defined in ${flags.apps?.join(', ') ?? 'this folder'}`);
  // Applications share bases, and so their warnings.
  const warnings = [...outputs.values()].flatMap((output) => output.warnings);
  tellWarnings(settings.notices, [
    ...new Map(warnings.map((one) => [`${showPlace(one.place)} ${one.message}`, one])).values(),
  ]);
  tellSkipped(skipped);
  await write(new Map([...outputs].map(([app, { objects }]) => [app, objects.map(({ doc }) => doc)])), flags);
}

async function write(rendered: ReadonlyMap<Application, readonly MapNode[]>, { output, format }: Flags): Promise<void> {
  const all = [...rendered.values()].flat();
  if (output && /\.(ya?ml|json)$|^\/dev\//.test(output)) saveManifests(all, output, format);
  else if (output) saveFolders(new Map([...rendered].map(([app, docs]) => [folderName(app), docs])), output, format);
  else if (format === 'json' || rendered.size === 1) await print(formatManifests(all, format));
  else {
    const heading = (app: Application): string => `# Application: ${harmless(app.id).replaceAll('\n', ' ')}\n`;
    await print(
      [...rendered]
        .flatMap(([app, docs]) => (docs.length > 0 ? heading(app) + formatManifests(docs, format) : []))
        .join('---\n'),
    );
  }
}

/** As Argo CD names an Application outside its own namespace: `namespace_name`. */
function folderName({ id, name, namespace, place }: Application): string {
  const folder = id === name ? name : `${namespace}_${name}`;
  if (/^\.|[/\\\p{Cc}]/u.test(folder))
    throw new KustardError(`${JSON.stringify(folder)} is no name for a folder`, place);
  return folder;
}
