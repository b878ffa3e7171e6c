import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import type { DiffJson } from '../src/report/formats/json.js';
import { BIN, commitAll } from '../test/support/cli.js';
import { writeTree } from '../test/support/host.js';
import { median, onDisk, printHead, printRow, race, show } from './measure.js';
import type { Tree } from './trees.js';

const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
/** A ClusterRole that eleven folders of redhat-appstudio/infra-deployments share. */
const SHARED_FILE = 'components/authentication/rings/ring-2/base/base-snapshot/rbac/konflux-admins-cr.yaml';

function diff(cwd: string, ...flags: string[]): { ms: number; report: DiffJson } {
  const start = performance.now();
  const args = [BIN, 'diff', '--from=HEAD', '--remotes=false', '--format=json', ...flags];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, maxBuffer: 2 ** 30 });
  const ms = performance.now() - start;
  if (stdout.length === 0) throw new Error(`kustard diff failed: ${stderr}`);
  return { ms, report: JSON.parse(stdout.toString()) };
}

const times = (size: number, make: (n: number) => string): string =>
  Array.from({ length: size }, (_, n) => make(n)).join('');
const tree = (objects: string): Tree => ({ 'kustomization.yaml': 'resources: [all.yaml]\n', 'all.yaml': objects });
const head = (kind: string, name: string): string =>
  `---\napiVersion: ${kind === 'Deployment' ? 'apps/' : ''}v1\nkind: ${kind}\nmetadata:\n  name: ${name}\n`;
const pod = (name: string, variables: string): string =>
  `${head('Deployment', name)}spec:\n  template:\n    spec:\n      containers:\n      - name: main\n        env:\n${variables}`;

const SHAPES: [label: string, size: number, make: (size: number, value: string) => Tree][] = [
  [
    'A ConfigMap with 5,000 changed keys',
    5000,
    (size, value) => tree(`${head('ConfigMap', 'a')}data:\n${times(size, (n) => `  key${n}: ${value}${n}\n`)}`),
  ],
  [
    'A container with 5,000 changed variables',
    5000,
    (size, value) =>
      tree(
        pod(
          'a',
          times(size, (n) => `        - {name: V${n}, value: ${value}${n}}\n`),
        ),
      ),
  ],
  [
    '1,000 changed services, each with a Secret',
    1000,
    (size, value) =>
      tree(
        times(
          size,
          (n) =>
            `${head('Secret', `s${n}`)}stringData:\n  password: ${value}-Secret-${n}\n${pod(`s${n}`, `        - {name: V, value: ${value}}\n`)}`,
        ),
      ),
  ],
];

/** How the time of `diff` grows with the size of a change. */
export async function measureDiffGrowth(runs: number): Promise<void> {
  printHead('`diff` of', 'Small', 'Ten times that', 'Time grows');
  for (const [label, size, make] of SHAPES) {
    const [small, large] = [size, size * 10].map((each) => {
      const root = onDisk(make(each, 'old'));
      commitAll(root);
      writeTree(root, make(each, 'new'));
      return (): number => {
        const { ms, report } = diff(root);
        const fields = report.kustomizations?.[0]?.objects.flatMap((object) => object.fields) ?? [];
        if (fields.length < each) throw new Error(`${label}: diff found only ${fields.length} changes`);
        return ms;
      };
    }) as [() => number, () => number];
    const { a, b, ratio } = await race(small, large, runs);
    printRow(label, show(a, 'ms'), show(b, 'ms'), show(ratio, '×'));
  }
}

/** `diff` of a whole repository, against kustomize on every core. It changes a file, so it works in a clone. */
export async function measureDiffRepository(repository: string, runs: number, sharedFile = SHARED_FILE): Promise<void> {
  const root = onDisk({});
  execFileSync('git', ['clone', '--quiet', repository, root]);
  const folders =
    diff(root, '--recursive').report.kustomizations?.flatMap(({ path, status }) => (status === 'equal' ? path : [])) ??
    [];
  // Git reads every file of a fresh clone again, until its index has been written once more.
  execFileSync('git', ['status'], { cwd: root });
  const whole = median(Array.from({ length: runs }, () => diff(root, '--recursive').ms));

  // Both sides are the same work for kustomize, so one is timed and counted twice.
  const start = performance.now();
  await pLimit(availableParallelism()).map(folders, (folder) =>
    promisify(execFile)('kustomize', ['build', folder], { cwd: root, maxBuffer: 2 ** 30 }).then(
      () => {},
      () => {},
    ),
  );
  const theirs = 2 * (performance.now() - start);

  const file = join(root, sharedFile);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^metadata:\n/m, '$&  finalizers: [example.com/changed]\n'));
  const rounds = Array.from({ length: runs }, () => diff(root, '--recursive', '--affected'));
  const reached = rounds[0]?.report.summary.different;
  if (!reached) throw new Error(`a change to ${sharedFile} reaches no app`);
  const affected = median(rounds.map(({ ms }) => ms));

  printHead(`${folders.length} folders that build`, 'kustard', 'kustomize, both sides', 'Ratio');
  for (const [label, ms] of [
    ['`diff --recursive --from HEAD`', whole],
    [`With \`--affected\`, after a change that reaches ${reached}`, affected],
  ] as const) {
    printRow(label, show(ms, 'ms'), show(theirs, 'ms'), show(theirs / ms, '×'));
  }
}
