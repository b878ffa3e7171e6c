import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { temporaryPrefix } from '../../../src/sources/system/leftovers.js';
import { gitServer, repository } from '../../support/git-server.js';
import { openRemote, type Setup, testFolder, textIn, writeTree } from '../../support/host.js';

async function cached(operator: Setup['operator'] = {}) {
  const root = testFolder();
  const cache = testFolder();
  const repo = repository(join(root, 'repo'), { 'a.yaml': 'first text', padding: randomBytes(10_000) });
  const server = await gitServer(root);
  const folder = join(cache, 'snapshots-1');
  const open = (ref = 'main', setup: Setup = {}) =>
    openRemote(`${server.url}/repo.git?ref=${ref}`, { operator: { 'cache-dir': cache, ...operator }, ...setup });
  const read = async (ref?: string) => textIn(await open(ref), 'a.yaml');
  return { repo, server, folder, open, read, entries: () => readdirSync(folder).map((name) => join(folder, name)) };
}

describe('the cache', () => {
  it('saves the second fetch, and shows a moved branch at once', async () => {
    const { repo, server, read } = await cached();
    repo.git('tag', '-a', '-m', 'first', 'v1');
    expect([await read(), await read(), await read('v1'), server.packsSent()]).toEqual([
      ...Array(3).fill('first text'),
      1,
    ]);
    repo.commit({ 'a.yaml': 'second text' });
    expect([await read(), await read('v1'), server.packsSent()]).toEqual(['second text', 'first text', 2]);
  });

  it('drops the least recently used commit when it is full', async () => {
    const { repo, server, read, entries } = await cached({ 'max-cache-size': 25_000 });
    const [b, c] = [repo.commit({ 'a.yaml': 'b' }), repo.commit({ 'a.yaml': 'c' })];
    for (const ref of [repo.first, b, repo.first, c, repo.first]) await read(ref);
    expect([entries().length, server.packsSent()]).toEqual([2, 3]);
    expect([await read(b), server.packsSent()]).toEqual(['b', 4]);
  });

  it.each<[string, (file: string, other: string) => void]>([
    ['changed', (file) => writeFileSync(file, readFileSync(file, 'latin1').replace('first', 'wrong'), 'latin1')],
    ['cut short', (file) => truncateSync(file, 5000)],
    ['emptied', (file) => truncateSync(file, 0)],
    ["replaced by another commit's", (file, other) => copyFileSync(other, file)],
    ['replaced by a folder', (file) => [rmSync(file), mkdirSync(file)]],
  ])('mends an entry that was %s', async (_, damage) => {
    const { repo, server, read, entries } = await cached();
    await read();
    const [file = ''] = entries();
    await read(repo.commit({ 'a.yaml': 'second text' }));
    damage(file, entries().find((entry) => entry !== file) ?? '');
    expect([await read(repo.first), await read(repo.first), server.packsSent()]).toEqual([
      'first text',
      'first text',
      3,
    ]);
  });

  it('may be deleted under a running build', async () => {
    const { open, folder } = await cached();
    await open();
    const checkout = await open();
    rmSync(folder, { recursive: true });
    expect(textIn(checkout, 'a.yaml')).toBe('first text');
  });

  it('is done without when it cannot be written, or has no room', async () => {
    const blocked = await cached();
    writeFileSync(blocked.folder, 'not a folder');
    expect(await blocked.read()).toBe('first text');
    const small = await cached({ 'max-cache-size': 100 });
    expect(await small.read()).toBe('first text');
    expect(small.entries).toThrow('ENOENT');
  });

  it('takes one commit from many builds at once', async () => {
    const { read, entries } = await cached();
    expect(new Set(await Promise.all(Array.from({ length: 6 }, () => read())))).toEqual(new Set(['first text']));
    expect(entries()).toHaveLength(1);
  });

  it('clears what a killed process left, and spares what a running one is writing', async () => {
    const { open, folder } = await cached();
    const tempDir = testFolder();
    const live = `${temporaryPrefix()}live`;
    const dead = live.replace(`-${process.pid}-live`, `-${spawnSync('true').pid}-dead`);
    for (const place of [folder, tempDir]) writeTree(place, { [live]: 'partial', [`${dead}/file`]: 'partial' });
    await open('main', { tempDir });
    for (const place of [folder, tempDir])
      expect(readdirSync(place).filter((name) => /live|dead$/.test(name))).toEqual([live]);
  });
});
