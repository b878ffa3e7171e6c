import { execFile, execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { render, treeOf } from './engine.js';
import { installed, testFolder, testHost } from './host.js';

export const hasSops = installed('sops') && installed('age-keygen');

export function ageKey() {
  const identity = hasSops ? execFileSync('age-keygen', { encoding: 'utf8', stdio: 'pipe' }) : '';
  return { identity, recipient: /age1\w+/.exec(identity)?.[0] ?? '' };
}

export const KEY = ageKey();
export const DATA_ONLY = ['--encrypted-regex', '^(data|stringData)$'];

/** What the real sops makes of a file. It is encrypted for KEY, unless `args` name keys or `config` has rules. */
export async function encrypt(name: string, content: string | Uint8Array, args = [], { config = '', env = {} } = {}) {
  const cwd = testFolder({ [basename(name)]: content, rules: config });
  const keys = config || args.some((arg) => /^--(age|pgp|hc-vault-transit)$/.test(arg)) ? [] : ['--age', KEY.recipient];
  const command = ['--config', config ? 'rules' : devNull, 'encrypt', ...keys, ...args, '--in-place', basename(name)];
  await promisify(execFile)('sops', command, { cwd, env: { PATH: process.env.PATH, HOME: cwd, ...env } });
  return readFileSync(join(cwd, basename(name)), 'utf8');
}

export const secret = (name: string, stringData: string, annotations = '{}') =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\n  annotations: ${annotations}\nstringData: ${stringData}\n`;

/** A kustomization with one KSOPS generator, whose fields start on line 5 of generator.yaml. */
export const ksops = (fields: string, kustomization = '') => ({
  'kustomization.yaml': `generators: [generator.yaml]\n${kustomization}`,
  'generator.yaml': `apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata:\n  name: secrets\n${fields}\n`,
});

/** Files in memory, with an empty folder for a program to run in. */
export const treeForPrograms = (files) => Object.assign(treeOf(files), { onDisk: async () => testFolder() });

/** Builds as the plugin does for the project `shop`, whose folder of keys holds `keys`. */
export function decrypting(
  files,
  { keys = { 'a.agekey': KEY.identity }, operator = {}, processEnv = {}, ...request } = {},
) {
  const folder = testFolder(Object.fromEntries(Object.entries(keys).map(([name, text]) => [`shop/${name}`, text])));
  const settings = { 'sops-keys': folder, ...operator };
  const host = testHost({ operator: settings, processEnv, plugin: { ARGOCD_APP_PROJECT_NAME: 'shop' } });
  return render(files, { operator: settings, host, encryptedFiles: 'decrypt', ...request });
}
