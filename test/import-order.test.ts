import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from './support/cli.js';

const SOURCE = join(PROJECT, 'src');
const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));

/** Each import as the folder in which its two ends part, and the entries of that folder that hold them. */
const imports = files.flatMap((file) =>
  Array.from(readFileSync(join(SOURCE, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']*)'/g), ([, path]) => {
    const [from, to] = [file, posix.join(file, '..', path)].map((end) => end.replace(/\.[tj]s$/, '.ts').split('/'));
    const fork = from.findIndex((part, index) => part !== to[index]);
    return { folder: from.slice(0, fork).join('/'), from: from[fork], to: to[fork], shown: `${file} imports ${path}` };
  }),
);

/** The folders in the table below a heading of the architecture page. */
function documentedOrder(heading) {
  const section = readFileSync(join(PROJECT, 'docs/architecture.md'), 'utf8').split(`\n## ${heading}\n`)[1];
  return Array.from(section.split('\n## ')[0].matchAll(/^\| `([\w-]+)\/` \|/gm), ([, name]) => name);
}

test.each([
  ['', 'The folders'],
  ['engine', 'The engine'],
])('in src/%s a folder imports only from those that the architecture page lists above it', (folder, heading) => {
  const order = documentedOrder(heading);
  const rank = (entry) => (entry.endsWith('.ts') ? order.length : order.indexOf(entry));
  const upwards = imports.filter(
    (one) => one.folder === folder && !(rank(one.to) >= 0 && rank(one.to) < rank(one.from)),
  );
  expect(upwards.map(({ shown }) => shown)).toEqual([]);
});

test('at no depth do files or folders import one another in a circle', () => {
  let left = imports;
  for (let count = 0; count !== left.length; ) {
    count = left.length;
    const [importers, imported] = ['from', 'to'].map((end) => new Set(left.map((one) => `${one.folder}/${one[end]}`)));
    left = left.filter(({ folder, from, to }) => importers.has(`${folder}/${to}`) && imported.has(`${folder}/${from}`));
  }
  expect(left.map(({ shown }) => shown)).toEqual([]);
});
