import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { ARGOCD_BIN } from '../test/support/repo-server.js';
import {
  compareFolder,
  compareServices,
  compareSuite,
  measureGrowth,
  measureStart,
  printComparisonHead,
} from './command.js';
import { measureRepoServer } from './repo-server.js';
import { measureSocket } from './socket.js';

const PARTS: Record<string, (runs: number) => Promise<void>> = {
  async services(runs) {
    printComparisonHead();
    await compareServices(runs);
  },
  start: measureStart,
  growth: measureGrowth,
  socket: measureSocket,
  async 'repo-server'(runs) {
    if (ARGOCD_BIN) await measureRepoServer(runs);
    else console.log('\nNot measured through a repo-server: set ARGOCD_BIN to an argocd binary.');
  },
};

const program = new Command('npm run bench --')
  .description('Measures kustard against the kustomize on PATH, and checks that both give the same objects.')
  .argument('[folders...]', 'Kustomizations or suites to measure, in place of the generated trees.')
  .addOption(new Option('--only <parts...>', 'Which generated trees to measure.').choices(Object.keys(PARTS)))
  .option('--runs <n>', 'Rounds for slow work. Quick work gets more.', Number, 3)
  .parse();
const { only, runs } = program.opts<{ only?: string[]; runs: number }>();

if (program.args.length > 0) printComparisonHead();
for (const folder of program.args) {
  if (existsSync(join(folder, 'cases.jsonl'))) compareSuite(folder);
  else await compareFolder(folder, folder, runs);
}
for (const part of only ?? (program.args.length > 0 ? [] : Object.keys(PARTS))) await PARTS[part]?.(runs);
