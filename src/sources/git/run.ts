import type { Readable } from 'node:stream';
import { GitPluginError, type SimpleGitProgressEvent, simpleGit } from 'simple-git';
import { KustardError } from '../../diagnostics/error.js';
import { overLimit } from '../../settings/limits.js';
import type { Limits } from '../../settings/table.js';
import { findOnPath } from '../programs/find.js';
import { closePipes, closeSoon, limitOutput } from '../programs/pipes.js';
import { operatorEnvironment, type Variables } from '../session/environment.js';
import type { Session } from '../session/session.js';
import { LONGEST_DELAY_MS } from '../system/deadline.js';
import { stoppable } from '../system/stoppable.js';
import { killGitRuns, newRunId, RUN_VARIABLE } from './helpers.js';

export interface GitCall {
  readonly cwd: string;
  readonly signal: AbortSignal;
  readonly env?: Variables;
  /** It travels in variables, where other users' `ps` does not show it. */
  readonly config?: readonly (readonly [string, string])[];
  readonly onProgress?: ((detail: string) => void) | undefined;
}

export interface GitOutput {
  readonly stdout: string;
  readonly stderr: string;
}

/** Git ended with an error. `stderr` may hold credentials, so only `programError` may show it. */
export class GitFailed extends Error {
  constructor(readonly stderr: string) {
    super('git failed');
  }
}

/** Set when kustard runs in a git hook. They would point git at that repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|SHALLOW_FILE|QUARANTINE_PATH|CONFIG)$/;

function environmentOf({ env: extra, config = [] }: GitCall, session: Session): Variables {
  const inherited = Object.entries(operatorEnvironment(session.options));
  const env: Variables = {
    ...Object.fromEntries(inherited.filter(([name]) => !REPOSITORY_VARIABLE.test(name))),
    ...extra,
    LC_ALL: 'C',
  };
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  for (const [key, value] of config) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  env.GIT_CONFIG_COUNT = String(count);
  return env;
}

/** Runs one git command, and gives what it prints. */
export async function runGit(args: readonly string[], call: GitCall, session: Session): Promise<string> {
  return (await gitOutput(args, call, session)).stdout;
}

export function gitOutput(args: readonly string[], call: GitCall, session: Session): Promise<GitOutput> {
  const { operator } = session.options;
  const runId = newRunId();
  const env: Variables = { ...environmentOf(call, session), [RUN_VARIABLE]: runId };

  async function run(stopper: AbortController): Promise<GitOutput> {
    const binary = findOnPath('git', env.PATH);
    if (!binary) {
      throw new KustardError('git is not on PATH', undefined, 'Remote bases and revisions need git 2.31 or later.');
    }
    let stderr = '';
    const git = simpleGit({
      baseDir: call.cwd,
      binary,
      abort: stopper.signal,
      timeout: { block: Math.min(operator.timeout * 1000, LONGEST_DELAY_MS) },
      completion: { onClose: true, onExit: false },
      // The variables and settings are the operator's or kustard's own. None comes from a repository.
      allowEnvironment: Object.keys(env),
      allowConfig: Object.entries(env).flatMap(([name, key]) => (name.startsWith('GIT_CONFIG_KEY_') ? [key] : [])),
      unsafe: { allowUnsafeCustomBinary: true, allowUnsafeConfigEnvCount: true },
      errors(error, { exitCode, stdErr }) {
        stderr = Buffer.concat(stdErr).toString();
        // simple-git takes a failure without a message for a success.
        return error ?? (exitCode === 0 ? undefined : Buffer.from(stderr));
      },
      ...(call.onProgress && {
        progress: ({ stage, progress }: SimpleGitProgressEvent) => call.onProgress?.(`${stage} ${progress}%`),
      }),
    });
    git
      .env(env)
      .outputHandler((_command, stdout, stderr) =>
        watchPipes([stdout, stderr] as [Readable, Readable], stopper, operator),
      );
    try {
      return { stdout: await git.raw([...args]), stderr };
    } catch (error) {
      if (!(error instanceof GitPluginError && /^(abort|timeout)$/.test(error.plugin ?? ''))) {
        throw new GitFailed(stderr || (error as Error).message);
      }
      killGitRuns(runId);
      throw overLimit('git took too long', 'timeout', operator.timeout);
    }
  }

  return session.track(stoppable(call.signal, run));
}

/** A helper that outlives git keeps its pipes open, and simple-git waits until they close. */
function watchPipes(pipes: [stdout: Readable, stderr: Readable], stopper: AbortController, limits: Limits): void {
  limitOutput('git', pipes, limits, (error) => stopper.abort(error));
  pipes[0].once('end', () => closeSoon(pipes));
  stopper.signal.addEventListener('abort', () => closePipes(pipes));
}
