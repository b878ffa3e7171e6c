import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { ARGOCD_BIN } from '../test/support/repo-server.js';
import { measureArchives } from './archive.js';
import { measureCheck } from './check.js';
import {
  compareFolder,
  compareServices,
  compareSuite,
  measureGrowth,
  measureStart,
  printComparisonHead,
} from './command.js';
import { measureDiffGrowth, measureDiffRepository } from './diff.js';
import { measureRepoServer } from './repo-server.js';
import { measureSocket } from './socket.js';
import { measureStorm } from './storm.js';

const PARTS: Record<string, (runs: number) => Promise<void>> = {
  async services(runs) {
    printComparisonHead();
    await compareServices(runs);
  },
  start: measureStart,
  growth: measureGrowth,
  'diff-growth': measureDiffGrowth,
  check: measureCheck,
  socket: measureSocket,
  archives: measureArchives,
  storm: measureStorm,
  async 'repo-server'(runs) {
    if (ARGOCD_BIN) await measureRepoServer(runs);
    else console.log('\nNot measured through a repo-server: set ARGOCD_BIN to an argocd binary.');
  },
};

const program = new Command('npm run bench --')
  .description('Measures kustard against the kustomize on PATH, and checks that both give the same objects.')
  .argument('[folders...]', 'Kustomizations or suites to measure, in place of the generated trees.')
  .addOption(new Option('--only <parts...>', 'Which generated trees to measure.').choices(Object.keys(PARTS)))
  .option('--repository <path>', 'A clone of redhat-appstudio/infra-deployments, to measure diff on.')
  .option('--runs <n>', 'Rounds for slow work. Quick work gets more.', Number, 3)
  .parse();
const { only, repository, runs } = program.opts<{ only?: string[]; repository?: string; runs: number }>();

if (program.args.length > 0) printComparisonHead();
for (const folder of program.args) {
  if (existsSync(join(folder, 'cases.jsonl'))) compareSuite(folder);
  else await compareFolder(folder, folder, runs);
}
if (repository) await measureDiffRepository(repository, runs);
const hasOwnWork = program.args.length > 0 || repository !== undefined;
for (const part of only ?? (hasOwnWork ? [] : Object.keys(PARTS))) await PARTS[part]?.(runs);
