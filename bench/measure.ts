import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sameValue } from '../src/yaml/equal.js';
import { readDocuments } from '../src/yaml/read.js';
import { writeTree } from '../test/support/host.js';
import { KUSTARD } from '../test/support/sidecar.js';
import type { Tree } from './trees.js';

export type Argv = readonly [string, ...string[]];

const GNU_TIME = '/usr/bin/time';
/** Reading a file of certificates doubles the time that Node takes to start. */
const { NODE_EXTRA_CA_CERTS: _, ...ENV } = process.env;

export const kustardCommand = (...args: string[]): Argv => [process.execPath, KUSTARD, ...args];
export const kustard = (...args: string[]): Argv => kustardCommand('build', ...args);
export const kustomize = (...args: string[]): Argv => ['kustomize', 'build', ...args];

export function run([program, ...args]: Argv, cwd?: string): { ms: number; stdout: string; stderr: string } {
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env: ENV, maxBuffer: 2 ** 30 });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed: ${error?.message ?? stderr}`);
  return { ms, stdout: stdout.toString(), stderr: stderr.toString() };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] as number) + (sorted[Math.ceil(middle)] as number)) / 2;
}

export type Timed = () => number | Promise<number>;

export const timed = (argv: Argv) => (): number => run(argv).ms;

/** Times two things in turn, so that a machine whose speed drifts treats both alike. The ratio is b to a. */
export async function race(a: Timed, b: Timed, runs: number): Promise<{ a: number; b: number; ratio: number }> {
  const pairs: [number, number][] = [];
  for (let round = 0; round < runs; round++) pairs.push([await a(), await b()]);
  return {
    a: median(pairs.map(([ms]) => ms)),
    b: median(pairs.map(([, ms]) => ms)),
    ratio: median(pairs.map(([x, y]) => y / x)),
  };
}

/** In megabytes. It takes GNU time, and is NaN without it. */
export function peakMemory(argv: Argv): number {
  if (process.platform !== 'linux' || !existsSync(GNU_TIME)) return Number.NaN;
  return (
    (Number(
      run([GNU_TIME, '-f', '%M', ...argv])
        .stderr.trim()
        .split('\n')
        .at(-1),
    ) *
      1024) /
    1e6
  );
}

/** A time is worth nothing unless the objects are the same, and in the same order. */
export function checkSame(what: string, ours: string, theirs: string): void {
  const [a, b] = [ours, theirs].map((text) => readDocuments({ name: what, text }, { asWritten: true }));
  const same = a?.length === b?.length && a?.every((doc, index) => sameValue(doc, b?.[index] ?? doc));
  if (!same) throw new Error(`${what}: the two tools give different objects`);
}

/** Writes a tree into a new folder, which goes when the process ends. */
export function onDisk(tree: Record<string, Tree[string] | Uint8Array>): string {
  const root = mkdtempSync(join(tmpdir(), 'kustard-bench-'));
  process.setMaxListeners(0).once('exit', () => rmSync(root, { recursive: true, force: true }));
  writeTree(root, tree);
  return root;
}

export const overlayOf = (tree: Tree): string => join(onDisk(tree), 'overlay');

export function show(value: number, unit: string): string {
  if (Number.isNaN(value)) return 'n/a';
  return `${value.toLocaleString('en', { maximumFractionDigits: value < 20 ? (unit === '×' ? 2 : 1) : 0 })}${unit === '×' ? '' : ' '}${unit}`;
}

export function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

export function printHead(...cells: string[]): void {
  console.log();
  printRow(...cells);
  printRow(...cells.map(() => '---'));
}
