import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeTree } from '../support/host.js';
import { readBack } from './read-back.js';
import type { Value } from './tree.js';
import { TOP } from './tree.js';

export type Answer = { objects: Value[]; error?: undefined } | { objects?: undefined; error: string };

/** Builds a folder with the real kustomize. */
export function kustomizeFolder(folder: string): Answer {
  // One thread and little garbage collection make a small build cheaper.
  const env = { PATH: process.env.PATH, GOMAXPROCS: '1', GOGC: 'off', GOMEMLIMIT: '256MiB' };
  const run = spawnSync('kustomize', ['build', folder], { env, encoding: 'utf8', timeout: 20_000, maxBuffer: 1e9 });
  if (run.status === 0) return { objects: readBack(run.stdout) };
  if (run.error && !run.signal) throw run.error;
  return {
    error:
      run.stderr
        .replace(/^# Warning.*\n/gm, '')
        .trim()
        .slice(-200) || `ended by ${run.signal}`,
  };
}

/** Builds files with the real kustomize. Answers that are kept in the folder `cache` make a second run quick. */
export async function kustomizeFiles(files: Record<string, string>, cache?: string): Promise<Answer> {
  const kept = cache && join(cache, createHash('sha256').update(JSON.stringify(files)).digest('hex'));
  if (kept && existsSync(kept)) return JSON.parse(readFileSync(kept, 'utf8'));
  const root = mkdtempSync(join(tmpdir(), 'kustard-differential-'));
  try {
    writeTree(root, files);
    const answer = kustomizeFolder(join(root, TOP));
    if (kept) writeFileSync(kept, JSON.stringify(answer));
    return answer;
  } finally {
    rmSync(root, { recursive: true });
  }
}
