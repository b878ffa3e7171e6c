/** What a large repository costs `kustard serve`, in CPU time. Needs Linux. */

import { createHash } from 'node:crypto';
import { Parser } from 'tar';
import { walkTar } from '../src/sources/archive/tar.js';
import { archiveOf, type Packed, type Repository } from '../test/support/archive.js';
import { cpuMs } from '../test/support/process-use.js';
import { startSidecar } from '../test/support/sidecar.js';
import { printHead, printRow, race, show } from './measure.js';

const APPS = 50;
const OTHER_FILES = 20_000;
const CLIENTS = 10;
/** The `dist/kustard.cjs` of another version, to measure beside this one. */
const PEER = process.env.BENCH_PEER;

function manifest(name: string): string {
  const digest = createHash('sha256').update(name).digest('hex');
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
spec:
  selector:
    matchLabels: {app: ${name}}
  template:
    metadata:
      labels: {app: ${name}}
    spec:
      containers:
      - name: main
        image: registry.example.com/${name}@sha256:${digest}
`;
}

/** As in Argo CD's archives, each folder has an entry before what it holds. */
function withFolders(files: [string, string][]): Repository {
  const entries = new Map<string, Packed>();
  for (const [path, content] of files) {
    for (const { index } of path.matchAll(/\//g)) entries.set(path.slice(0, index), { type: 'Directory' });
    entries.set(path, content);
  }
  return [...entries];
}

function repository(otherFiles: number): Repository {
  const apps = Array.from({ length: APPS }, (_, app): [string, string][] => [
    [`apps/app-${app}/deployment.yaml`, manifest(`app-${app}`)],
    [`apps/app-${app}/kustomization.yaml`, 'resources: [deployment.yaml]\nnamespace: shop\n'],
  ]);
  const others = Array.from({ length: otherFiles }, (_, file): [string, string] => [
    `teams/team-${Math.floor(file / 400)}/service-${Math.floor(file / 20)}/file-${file}.yaml`,
    manifest(`other-${file}`),
  ]);
  return withFolders([...apps.flat(), ...others]);
}

/** The CPU time that a new server takes to render each app from its archive. */
async function serveAll(archives: readonly Buffer[], program?: string): Promise<number> {
  const sidecar = await startSidecar({}, { program });
  const before = cpuMs(sidecar.child.pid);
  const apps = archives.entries();
  const client = async (): Promise<void> => {
    for (const [app, archive] of apps) {
      const [object] = await sidecar.connect().generate(archive, { path: `apps/app-${app}` });
      if (object.metadata.name !== `app-${app}`) throw new Error(`a wrong reply for app-${app}`);
    }
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
  const used = cpuMs(sidecar.child.pid) - before;
  await sidecar.stop();
  return used;
}

/** The same files under another checksum, as when git has touched `.git` between two calls. */
function repacked(archive: Buffer, number: number): Buffer {
  const copy = Buffer.from(archive);
  const GZIP_TIME = 4;
  copy.writeUInt32LE(number + 1, GZIP_TIME);
  return copy;
}

async function measureServe(large: Buffer, runs: number): Promise<void> {
  printHead(`CPU time of serve, ${APPS} apps`, 'kustard', ...(PEER ? ['BENCH_PEER', 'Less by'] : []));
  const others = `${OTHER_FILES.toLocaleString('en')} other files`;
  const rows = {
    'No other files': Array(APPS).fill(archiveOf(repository(0))),
    [`${others}, one archive`]: Array(APPS).fill(large),
    [`${others}, no two archives alike`]: Array.from({ length: APPS }, (_, app) => repacked(large, app)),
  };
  for (const [name, archives] of Object.entries(rows)) {
    const { a, b, ratio } = await race(
      () => serveAll(archives),
      () => (PEER ? serveAll(archives, PEER) : 0),
      runs,
    );
    printRow(name, show(a, 'ms'), ...(PEER ? [show(b, 'ms'), show(ratio, '×')] : []));
  }
}

async function cpuOf(work: () => Promise<unknown>): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** Why kustard has a tar walker of its own. Both inflate the archive, and see every byte of every file. */
async function measureWalker(archive: Buffer, runs: number): Promise<void> {
  const seen = { ours: 0, theirs: 0 };
  const ours = () =>
    walkTar([archive], {
      expect() {},
      entry: () => (_bytes, start, end) => {
        seen.ours += end - start;
      },
    });
  const theirs = () =>
    new Promise((resolve, reject) => {
      const onReadEntry = (entry) => entry.on('data', ({ length }) => (seen.theirs += length));
      new Parser({ strict: true, onReadEntry }).on('end', resolve).on('error', reject).end(archive);
    });
  const { a, b, ratio } = await race(
    () => cpuOf(ours),
    () => cpuOf(theirs),
    runs * 5,
  );
  if (seen.ours !== seen.theirs) throw new Error('the two readers saw different contents');
  printHead('CPU time to read an archive', "kustard's walker", 'The tar package', 'Less by');
  printRow(`${OTHER_FILES.toLocaleString('en')} small files`, show(a, 'ms'), show(b, 'ms'), show(ratio, '×'));
}

export async function measureArchives(runs: number): Promise<void> {
  const large = archiveOf(repository(OTHER_FILES));
  await measureWalker(large, runs);
  await measureServe(large, runs);
}
