import { expect, test } from 'vitest';
import { blocksOf, checkoutOf, PAGES, shell, textOf } from './pages.js';

/** Each block of a terminal session, with the folder that its page says it runs in. */
const sessions = PAGES.flatMap((page) => {
  const folder = /\bin\s+`(examples\/\w+)`/.exec(textOf(page))?.[1];
  return blocksOf(page, 'console').map((session) => [session.split('\n')[0], session, folder]);
});

test.each(sessions)('the manual is right about %s', async (_, session, folder) => {
  const lines = session.split(/(?<=\n)/);
  const script = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
  const { stdout } = await shell(script.join(''), checkoutOf(folder));
  expect(stdout).toBe(lines.filter((line) => !line.startsWith('$ ')).join(''));
});
