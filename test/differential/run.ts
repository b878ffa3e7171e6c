import { mkdirSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { memoryTree } from '../../src/sources/trees/memory.js';
import { compare, isFault, kustard, type Outcome } from './compare.js';
import { generateTree } from './generate/index.js';
import { shrink } from './shrink.js';
import { filesOf, TOP } from './tree.js';

const USAGE = `Compares kustard with kustomize on generated trees.

  npm run differential -- FIRST-LAST   run a range of seeds, and count the outcomes
  npm run differential -- SEED...      shrink the tree of each seed, and print it

  --cache FOLDER   keep kustomize's answers there, for the next run
  --all            also list the trees that kustomize refuses, and those with kept data`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { cache: { type: 'string' }, all: { type: 'boolean' } },
});

async function runRange(first: number, last: number): Promise<void> {
  const counts = {};
  for (let seed = first; seed <= last; seed++) {
    const outcome = await compare(filesOf(generateTree(seed)), flags.cache);
    counts[outcome.verdict] = (counts[outcome.verdict] ?? 0) + 1;
    if (isFault(outcome)) process.exitCode = 1;
    if (isFault(outcome) || (flags.all && outcome.verdict !== 'same')) {
      console.log(`${seed} ${outcome.verdict}: ${outcome.detail.replaceAll('\n', ' ')}`);
    }
  }
  console.log(`${last - first + 1} trees:`, JSON.stringify(counts));
}

async function showSmallest(seed: number): Promise<void> {
  const tree = generateTree(seed);
  const outcome = await compare(filesOf(tree), flags.cache);
  const gist = ({ verdict, detail }: Outcome) =>
    verdict + (verdict === 'lenient' ? detail.slice(-25) : /^\S*\/(\S*):/.exec(detail)?.[1].replace(/\d+/, ''));
  const stillFails = async (smaller) => {
    const files = filesOf(smaller);
    // Most steps break the tree, which kustard finds out far sooner than kustomize.
    const ours = await kustard(memoryTree(files), TOP, true).catch(() => undefined);
    if (outcome.verdict !== 'crashed' && ours?.error !== (outcome.verdict === 'refused' ? outcome.detail : undefined))
      return false;
    return gist(await compare(files, flags.cache)) === gist(outcome);
  };
  const files = filesOf(outcome.verdict === 'same' ? tree : await shrink(tree, stillFails));
  const { verdict, detail } = await compare(files, flags.cache);
  console.log(`##### ${seed} ${verdict}: ${detail}`);
  for (const [path, text] of Object.entries(files)) console.log(`# ${path}\n${text.trimEnd()}`);
}

if (positionals.length === 0 || !positionals.every((seeds) => /^\d+(-\d+)?$/.test(seeds))) {
  console.error(USAGE);
  process.exit(2);
}
if (flags.cache) mkdirSync(flags.cache, { recursive: true });
for (const seeds of positionals) {
  const [first, last] = seeds.split('-').map(Number);
  await (last === undefined ? showSmallest(first) : runRange(first, last));
}
