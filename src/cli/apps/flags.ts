import { type Command, Option } from 'commander';
import { Switch } from '../options/flags.js';

export interface ApplicationFlags {
  readonly apps?: readonly string[];
  readonly app?: readonly string[];
  readonly clusters?: string;
  readonly repo?: readonly string[];
  readonly children?: boolean;
}

const HEADING = 'Applications:';

export function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description} May be repeated.`).argParser((text, earlier: string[] = []) => [
    ...earlier,
    text,
  ]);
}

/** What `kustard apps` shares with the commands that take `--apps`. */
export function addSearchFlags(command: Command): Command {
  const flags = [
    repeatable('--app <name>', 'Only this Application. * stands for any text.'),
    new Option('--clusters <file>', "Argo CD's cluster Secrets, for the clusters generator."),
    repeatable('--repo <url=dir>', 'This folder is that repository. The checkout is its own remotes.'),
    new Switch('children', 'Follow apps of apps. On, unless --children=false.'),
  ];
  for (const flag of flags) command.addOption(flag.helpGroup(HEADING));
  return command;
}

export function addApplicationFlags(command: Command): Command {
  const apps = repeatable('--apps <path>', 'Work on the Applications that this file or folder defines.');
  return addSearchFlags(command.addOption(apps.helpGroup(HEADING)));
}

/** With `--app` alone, the Applications are looked for in the working folder. */
export function wantsApplications({ apps, app }: ApplicationFlags): boolean {
  return apps !== undefined || app !== undefined;
}
