import type { FileTree } from '../../engine/interfaces/files.js';

const V8 = Number.parseInt(process.versions.v8, 10);

/** By V8's major version, which Node 20, 22 and 24 have. */
const OPTIMIZE_LATER: Readonly<Record<number, string>> = {
  11: '--interrupt-budget=200000 --no-turbo-inlining',
  12: '--invocation-count-for-turbofan=30000',
  13: '--invocation-count-for-turbofan=30000 --invocation-count-for-maglev=4000',
};

/** The young heap reaches its usual size in one step, not in four. */
const COLLECT_LESS_OFTEN = '--semi-space-growth-factor=16';

/**
 * V8 optimizes a function as if the process would run for hours, and that takes up to half of a command's time.
 * This has it do less. Bytecode that was saved under other flags is refused, so call it after loading.
 */
export function tuneForShortRun(): void {
  setFlags(`${OPTIMIZE_LATER[V8]} ${COLLECT_LESS_OFTEN}`);
}

/**
 * When V8 has seen a build's objects outlive one collection, it puts their like straight into the old heap. In a server
 * they all die with their request, and collecting them there can add half to a build's CPU time.
 */
export function tuneForServing(): void {
  setFlags('--no-allocation-site-pretenuring');
}

/** Any other version would complain of a flag that it does not know. */
function setFlags(flags: string): void {
  if (V8 in OPTIMIZE_LATER) process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}

/** About 200 objects. Below that, loading `node:v8` takes longer than its flags save. */
const LARGE_BYTES = 64 * 1024;

/** The same files, for a command that is mostly given small apps. It is tuned once it has read many bytes. */
export function tunedWhenLarge(files: FileTree): FileTree {
  let total = 0;
  return {
    find: (path) => files.find(path),
    list: (path) => files.list(path),
    show: (path) => files.show(path),
    onDisk: () => files.onDisk(),
    read(path) {
      const bytes = files.read(path);
      if (total < LARGE_BYTES && total + bytes.length >= LARGE_BYTES) tuneForShortRun();
      total += bytes.length;
      return bytes;
    },
  };
}
