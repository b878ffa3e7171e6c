import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/cli.js';
import { PAGES, textOf } from './pages.js';

const prose = (page) => textOf(page).replace(/^(`{3,})[\s\S]*?^\1$/gm, '');
const anchorsOf = (page) =>
  Array.from(prose(page).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const links = prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g);
  const dead = [...links].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(PROJECT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(dead.map(([link]) => link)).toEqual([]);
});

test('the README leads to every page', () => {
  const readme = textOf('README.md');
  expect(PAGES.filter((page) => /^docs.*\.md$/.test(page) && !readme.includes(`(${page})`))).toEqual([]);
});
