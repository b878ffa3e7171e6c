import { spawn } from 'node:child_process';
import { KustardError } from '../../diagnostics/error.js';
import { overLimit } from '../../settings/limits.js';
import type { Variables } from '../session/environment.js';
import type { Session } from '../session/session.js';
import { withDeadline } from '../system/deadline.js';
import { errorCode, systemReason } from '../system/errors.js';
import { withLongValuesInFiles } from './long-variables.js';
import { supervise } from './supervise.js';

export interface Program {
  /** What messages call it. */
  readonly name: string;
  readonly file: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: Variables;
  readonly input?: string | Uint8Array | undefined;
}

export interface Outcome {
  /** How it failed, as in "exit status 1". Absent when it succeeded. */
  readonly failure: string | undefined;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Runs a program without a shell, within the limits on time and output. */
export function runProgram(program: Program, session: Session): Promise<Outcome> {
  const { name, file, args, cwd } = program;
  const env = withLongValuesInFiles(program.env, session);
  const seconds = session.options.operator['exec-timeout'];
  const late = (): KustardError => overLimit(`${name} took too long`, 'exec-timeout', seconds);
  return withDeadline(session.signal, seconds, late, async (signal) => {
    if ([file, ...args, ...Object.entries(env).flat()].some((text) => text.includes('\0'))) {
      throw new KustardError(`cannot run ${name}: an argument or variable holds a NUL character`);
    }
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    try {
      const child = spawn(file, args, { cwd, env, detached: session.processGroups });
      const ended = supervise(child, name, session, signal);
      child.stdout?.on('data', (chunk) => stdout.push(chunk));
      child.stderr?.on('data', (chunk) => stderr.push(chunk));
      // A program need not read its input.
      child.stdin?.on('error', () => {}).end(program.input);
      await ended;
      const status = child.signalCode ? `signal ${child.signalCode}` : `exit status ${child.exitCode}`;
      return {
        failure: child.exitCode === 0 ? undefined : status,
        stdout: Buffer.concat(stdout),
        stderr: Buffer.concat(stderr).toString(),
      };
    } catch (error) {
      if (!errorCode(error)) throw error;
      const needsMode = errorCode(error) === 'EACCES' && session.options.plugin;
      const hint = needsMode ? 'Under argocd-cmp-server, plugin.yaml needs preserveFileMode: true.' : undefined;
      throw new KustardError(`cannot run ${name}: ${systemReason(error)}`, undefined, hint);
    }
  });
}
