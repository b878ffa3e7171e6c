import { type Command, Option } from 'commander';
import { Switch, withExamples } from '../options/flags.js';
import { type Syntax, VERBS, type Verb } from './syntax.js';

/** `args` is the command line. Argo CD runs several edits for each render, so one that it names is declared alone. */
export function addEditCommand(program: Command, args: readonly string[] = []): void {
  const edit = program
    .command('edit')
    .summary('Change the kustomization in the working folder.')
    .description(
      'Changes the kustomization in the working folder as kustomize edit does, and keeps its comments and layout.',
    );
  for (const [verb, { summary, subjects }] of namedOrAll(VERBS, args[1])) {
    const parent = edit.command(verb).description(summary);
    for (const [subject, syntax] of namedOrAll<Syntax>(subjects, args[2])) addSubject(parent, subject, syntax);
  }
  withExamples(edit, [
    ['kustard edit set image web=registry.example.com/web:1.4.2', 'Deploy another image'],
    ['kustard edit add label --without-selector team:shop', 'Label every object'],
    ['kustard edit remove resource old-job.yaml', 'Drop a file'],
  ]);
}

function namedOrAll<T>(table: Readonly<Record<string, T>>, name = ''): [string, T][] {
  return Object.entries(table).filter(([key]) => key === name || !Object.hasOwn(table, name));
}

function addSubject(parent: Command, subject: string, { args, summary, flags = {} }: Syntax): void {
  const command = parent.command(`${subject} ${args}`.trim()).description(summary);
  for (const [flag, help] of Object.entries(flags)) command.addOption(optionFor(flag, help));
  command.addOption(new Switch('stack-trace', '').hideHelp());
  command.action(async () => (await import('./run.js')).runEdit(parent.name() as Verb, subject, command));
}

function optionFor(flag: string, help: string): Option {
  if (flag.endsWith('…>')) {
    return new Option(flag.replace('…', ''), `${help} May be repeated.`).argParser((text, earlier: string[] = []) => [
      ...earlier,
      text,
    ]);
  }
  if (flag.endsWith('>')) return new Option(flag, help);
  const { long = '', short } = new Option(flag);
  // To commander, a flag that starts with --no- is the opposite of another.
  return Object.assign(new Switch(long.slice(2), help), { flags: flag, short, negate: false });
}
