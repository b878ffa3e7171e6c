import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, cleanEnv, commitAll, PROJECT } from './support/cli.js';
import { testFolder } from './support/host.js';

const pages = ['README.md', ...readdirSync(join(PROJECT, 'docs')).map((name) => `docs/${name}`)];

/** Each block of a terminal session, with the folder that its page says it runs in. */
const sessions = pages.flatMap((page) => {
  const text = readFileSync(join(PROJECT, page), 'utf8');
  const folder = /\bin\s+`(examples\/\w+)`/.exec(text)?.[1];
  return [...text.matchAll(/^(`{3,})console\n([\s\S]*?)^\1$/gm)].map((match) => [
    match[2].split('\n')[0],
    match[2],
    folder,
  ]);
});

test.each(sessions)('the manual is right about %s', (_, session, folder) => {
  const [root, bin] = [testFolder(), testFolder()];
  cpSync(join(PROJECT, folder), root, { recursive: true });
  commitAll(root);
  symlinkSync(BIN, join(bin, 'kustard'));
  const lines = session.split(/(?<=\n)/);
  const script = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
  const env = cleanEnv({ PATH: bin + delimiter + process.env.PATH });
  const { stdout } = spawnSync('sh', ['-c', script.join('')], { cwd: root, env, encoding: 'utf8' });
  expect(stdout).toBe(lines.filter((line) => !line.startsWith('$ ')).join(''));
});

const prose = (file) => readFileSync(file, 'utf8').replace(/^(`{3,})[\s\S]*?^\1$/gm, '');
const anchorsOf = (file) =>
  Array.from(prose(file).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('the links of %s lead somewhere', (page) => {
  const links = prose(join(PROJECT, page)).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g);
  const dead = [...links].filter(([, path, anchor]) => {
    const file = join(PROJECT, path ? join(dirname(page), path) : page);
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

test('the README leads to every page', () => {
  const readme = readFileSync(join(PROJECT, 'README.md'), 'utf8');
  expect(pages.filter((page) => /^docs.*\.md$/.test(page) && !readme.includes(`(${page})`))).toEqual([]);
});
