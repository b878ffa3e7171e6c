import { execFile } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { BIN, cleanEnv, commitAll, PROJECT } from '../support/cli.js';
import { testFolder } from '../support/host.js';

export const PAGES = ['README.md', ...readdirSync(join(PROJECT, 'docs')).map((name) => `docs/${name}`)];

export const textOf = (page: string) => readFileSync(join(PROJECT, page), 'utf8');

export function blocksOf(page: string, language: string) {
  const fenced = new RegExp(`^(\`{3,})${language}\\n([\\s\\S]*?)^\\1$`, 'gm');
  return Array.from(textOf(page).matchAll(fenced), (match) => match[2]);
}

export function blockWith(page: string, language: string, words: string) {
  const block = blocksOf(page, language).find((text) => text.includes(words));
  if (!block) throw new Error(`${page} has no ${language} block with ${words}`);
  return block;
}

/** A repository of its own that holds one of the project's folders. */
export function checkoutOf(folder: string) {
  const root = testFolder();
  cpSync(join(PROJECT, folder), root, { recursive: true });
  commitAll(root);
  return root;
}

/** Runs a script with `kustard` on PATH. It does not block, so the script can call a server of the test. */
export function shell(script: string, cwd: string, variables = {}) {
  const env = cleanEnv({ PATH: testFolder({ kustard: { link: BIN } }) + delimiter + process.env.PATH, ...variables });
  return new Promise((resolve) => {
    execFile('sh', ['-c', script], { cwd, env }, (error, stdout) => resolve({ status: error?.code ?? 0, stdout }));
  });
}
