import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { type SimpleGitProgressEvent, simpleGit } from 'simple-git';
import { KustardError } from '../../diagnostics/error.js';
import { findOnPath } from '../programs/find.js';
import { supervise } from '../programs/supervise.js';
import { operatorEnvironment, type Variables } from '../session/environment.js';
import type { Session } from '../session/session.js';

export interface GitCall {
  readonly cwd: string;
  readonly signal: AbortSignal;
  readonly env?: Variables;
  /** It travels in variables, where other users' `ps` does not show it. */
  readonly config?: readonly (readonly [string, string])[];
  readonly onProgress?: ((detail: string) => void) | undefined;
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

/** Runs one git command through simple-git, and gives what it prints. */
export async function runGit(args: readonly string[], call: GitCall, session: Session): Promise<string> {
  call.signal.throwIfAborted();
  const env = environmentOf(call, session);
  const file = findOnPath('git', env.PATH);
  if (!file)
    throw new KustardError('git is not on PATH', undefined, 'Remote bases and revisions need git 2.31 or later.');
  // simple-git cannot start a process group, but setsid can.
  const setsid = session.processGroups && findOnPath('setsid', env.PATH);

  let failure: GitFailed | undefined;
  const git = simpleGit({
    baseDir: call.cwd,
    binary: setsid ? [setsid, file] : file,
    completion: { onClose: true, onExit: false },
    // The variables and settings are the operator's or kustard's own. None comes from a repository.
    allowEnvironment: Object.keys(env),
    allowConfig: Object.entries(env).flatMap(([name, key]) => (name.startsWith('GIT_CONFIG_KEY_') ? [key] : [])),
    unsafe: { allowUnsafeCustomBinary: true, allowUnsafeConfigEnvCount: true },
    errors(_error, { exitCode, stdErr }) {
      if (exitCode !== 0) failure = new GitFailed(Buffer.concat(stdErr).toString());
      return undefined;
    },
    ...(call.onProgress && {
      progress: ({ stage, progress }: SimpleGitProgressEvent) => call.onProgress?.(`${stage} ${progress}%`),
    }),
  }).env(env);

  // simple-git keeps the child to itself, and on a timeout signals only git, which leaves ssh or the HTTP helper
  // running. Node announces each child, and the output handler is called right after this one starts.
  let newest: ChildProcess | undefined;
  let ended: Promise<void> | undefined;
  const notice = (message: unknown): void => {
    newest = (message as { process: ChildProcess }).process;
  };
  git.outputHandler((_command, stdout) => {
    if (newest?.stdout !== stdout) return;
    newest.stdin?.end();
    ended = supervise(newest, 'git', session, call.signal);
  });
  subscribe('child_process', notice);
  try {
    const output = await git.raw([...args]).catch((error: Error) => {
      failure = new GitFailed(error.message);
      return '';
    });
    await ended;
    if (failure) throw failure;
    return output;
  } finally {
    unsubscribe('child_process', notice);
  }
}
