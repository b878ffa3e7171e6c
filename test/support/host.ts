import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { onTestFinished } from 'vitest';
import { KustardError } from '../../src/diagnostics/error.js';
import type { Checkout, TreeFolder } from '../../src/engine/interfaces/host.js';
import { defaultsOf, OPERATOR_SETTINGS, type OperatorSettings } from '../../src/settings/table.js';
import { createHost, type HostOptions } from '../../src/sources/host.js';
import { findOnPath } from '../../src/sources/programs/find.js';

/** A text that starts with `#!` becomes executable. */
export type Files = Record<string, string | Uint8Array | { link: string }>;

export function writeTree(root: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    if (typeof content === 'object' && 'link' in content) symlinkSync(content.link, file);
    else writeFileSync(file, content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** A folder that lasts as long as the test. */
export function testFolder(files: Files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'kustard-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeTree(folder, files);
  return folder;
}

/** Whether a program is on PATH. It says so when tests will be skipped for want of it. */
export function installed(program: string) {
  const found = findOnPath(program, process.env.PATH) !== undefined;
  if (!found) console.warn(`${program} is not on PATH: the tests that need it are skipped`);
  return found;
}

export interface Setup extends Omit<Partial<HostOptions>, 'operator' | 'plugin'> {
  operator?: Partial<OperatorSettings>;
  /** The request's variables. */
  plugin?: Record<string, string>;
}

/** Options that keep a host away from this machine's home, cache and settings. */
export function hostOptions({ operator, plugin, processEnv, ...rest }: Setup = {}): HostOptions {
  return {
    operator: { ...defaultsOf(OPERATOR_SETTINGS), ...operator },
    processEnv: {
      PATH: process.env.PATH,
      HOME: testFolder(),
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_TERMINAL_PROMPT: '0',
      ...processEnv,
    },
    plugin: plugin && { env: new Map(Object.entries(plugin)) },
    ...rest,
  };
}

export function testHost(setup: Setup = {}) {
  const host = createHost(hostOptions(setup));
  onTestFinished(() => host.close());
  return host;
}

/** Line 2 of a kustomization. */
export const ENTRY = { source: { name: 'app/kustomization.yaml', text: 'resources:\n- url\n' }, offset: 13 };

/** Opens a URL as a build of its own would. */
export async function openRemote(url: string, setup: Setup = {}) {
  return (await testHost(setup).remotes.open(url, ENTRY)) as Checkout;
}

export function textIn({ files, path }: TreeFolder, name: string) {
  const found = files.find(posix.join(path, name));
  return found.kind === 'file' ? Buffer.from(files.read(found.path)).toString() : found.kind;
}

/** The message and hint of the KustardError that `work` must end in. */
export async function refusal(work: Promise<unknown>) {
  const error = await work.then(
    () => new Error('it was not refused'),
    (thrown) => thrown,
  );
  if (!(error instanceof KustardError)) throw error;
  return `${error.message}\n${error.hint ?? ''}`;
}

/** The ids of running processes whose command line holds `text`. */
export function processesWith(text: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(text);
    } catch {
      return false;
    }
  });
}
