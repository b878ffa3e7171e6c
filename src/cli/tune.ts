/** By V8's major version, which Node 20, 22 and 24 have. Another would complain of a flag that it does not know. */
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
  const flags = OPTIMIZE_LATER[Number.parseInt(process.versions.v8, 10)];
  if (flags) process.getBuiltinModule('node:v8').setFlagsFromString(`${flags} ${COLLECT_LESS_OFTEN}`);
}
