import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { Switch, withExamples } from '../options/flags.js';

/** The release of kustomize whose objects kustard gives. */
const KUSTOMIZE_VERSION = 'v5.8.1';

export function ownVersion(): string {
  // This code runs from dist/, beside the package's manifest.
  return JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8')).version;
}

/** Argo CD and scripts take the first text that looks like a version for kustomize's, so that one comes first. */
export function addVersionCommand(program: Command): void {
  const command = program
    .command('version')
    .description("Print the version of kustomize that kustard matches, and then kustard's own.")
    .addOption(new Switch('short', 'Print both on one line.'))
    .action(async ({ short }) => {
      const { print } = await import('../terminal/output.js');
      await print(`${KUSTOMIZE_VERSION}${short ? ' ' : '\n'}kustard ${ownVersion()}\n`);
    });
  withExamples(command, [['kustard version --short', 'What Argo CD asks of a kustomize program']]);
}
