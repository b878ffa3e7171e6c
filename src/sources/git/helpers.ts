/**
 * Git leaves ssh or its HTTP helper running when it is told to stop, and those wait for a silent server for minutes.
 * So each run of git has a variable of its own, which they inherit and by which they are found.
 */

import { threadId } from 'node:worker_threads';
import { kill, startedWith } from '../programs/processes.js';

export const RUN_VARIABLE = 'KUSTARD_GIT_RUN';

let runs = 0;

/** How the ids of one thread's runs begin. */
export function runsOfThread(thread: number): string {
  return `${process.pid}.${thread}.`;
}

export function newRunId(): string {
  return `${runsOfThread(threadId)}${++runs}.`;
}

/** Kills all that is left of one run, or of a thread's runs. */
export function killGitRuns(id: string): void {
  startedWith(RUN_VARIABLE, id).forEach(kill);
}
