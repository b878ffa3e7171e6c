import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { KustardError } from '../../diagnostics/error.js';
import { variableName } from '../../settings/table.js';
import { findOnPath } from '../programs/find.js';
import { runProgram } from '../programs/run.js';
import { operatorEnvironment, type Variables } from '../session/environment.js';
import type { Session } from '../session/session.js';

/** One helm takes about 100 MB. */
const MOST_AT_ONCE = 4;

interface Run {
  /** What failed, as in "cannot pull the chart x". */
  readonly failure: string;
  readonly cwd: string;
  readonly env: Variables;
  readonly input?: Uint8Array | undefined;
  /** What a message may show of what a failing helm said. */
  readonly show: (said: string) => string;
  readonly hint?: string;
}

/** Runs helm, always in a scratch folder with a home of its own. */
export class HelmProgram {
  /** The operator's variables. */
  readonly env: Variables;
  private readonly limit = pLimit(Math.min(availableParallelism(), MOST_AT_ONCE));

  constructor(private readonly session: Session) {
    this.env = operatorEnvironment(session.options);
  }

  async run(args: readonly string[], { failure, cwd, env, input, show, hint }: Run): Promise<Buffer> {
    const command = this.session.options.operator['helm-command'];
    const file = command.includes('/') ? resolve(command) : findOnPath(command, this.env.PATH);
    if (!file) {
      const hint = `Install helm 3 or 4, or name it with ${variableName('helm-command')} or --helm-command.`;
      throw new KustardError(`${command} is not on PATH`, undefined, hint);
    }
    const home = join(cwd, 'home');
    const homes = { HELM_CONFIG_HOME: home, HELM_CACHE_HOME: `${home}/.cache`, HELM_DATA_HOME: `${home}/.data` };
    const program = { name: 'helm', file, cwd, env: { ...env, ...homes, TMPDIR: cwd } };
    const outcome = await this.limit(() => runProgram({ ...program, args, input }, this.session)).catch((error) => {
      throw error instanceof KustardError ? error.retold({ reason: `${failure}: ${error.reason}` }) : error;
    });
    if (!outcome.failure) return outcome.stdout;
    // Asking for the version costs as much as a small chart does, so it waits until something needs explaining.
    const { stdout } = await runProgram({ ...program, args: ['version', '--short'] }, this.session);
    const major = /(\d+)\.\d+/.exec(stdout.toString())?.[1];
    const said = show(outcome.stderr) || outcome.failure;
    throw new KustardError(`${failure}:\n${said}`, undefined, hintFor(said, major) ?? hint);
  }
}

function hintFor(said: string, major: string | undefined): string | undefined {
  if (major && major !== '3' && major !== '4') return `This is helm ${major}. kustard needs helm 3 or 4.`;
  const number = Number(/\bvalues-(\d+)\.yaml/.exec(said)?.[1]);
  if (number === 1) return "values-1.yaml is the chart's valuesFile, or else its own values.yaml.";
  return number ? `values-${number}.yaml is entry ${number - 1} of additionalValuesFiles.` : undefined;
}
