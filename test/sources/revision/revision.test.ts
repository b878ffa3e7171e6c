import { readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderAtRevision } from '../../../src/sources/revision/revision.js';
import { diskAtRevision } from '../../../src/sources/revision/tree.js';
import { wholeDisk } from '../../../src/sources/trees/disk.js';
import { repository } from '../../support/git-server.js';
import { hostOptions, refusal, testFolder, textIn, writeTree } from '../../support/host.js';

const textAt = ({ files }, path) => textIn({ files, path: '.' }, path);

describe('a folder at a revision', () => {
  it('is read without a change to the working tree or the index', async () => {
    const repo = repository(testFolder(), {
      'apps/shop/a.yaml': 'old',
      'base/b.yaml': 'base',
      '.gitattributes': 'base export-ignore',
    });
    repo.commit({ 'apps/shop/a.yaml': 'new' });
    writeTree(repo.folder, { 'apps/shop/a.yaml': 'staged' });
    repo.git('add', '.');
    const index = readFileSync(join(repo.folder, '.git/index'));
    const tempDir = testFolder();
    const old = await folderAtRevision(join(repo.folder, 'apps/shop'), 'HEAD~1', hostOptions({ tempDir }));
    expect([textAt(old, 'apps/shop/a.yaml'), textAt(old, 'base/b.yaml')]).toEqual(['old', 'base']);
    await old.close();
    expect(readFileSync(join(repo.folder, '.git/index'))).toEqual(index);
    expect(readFileSync(join(repo.folder, 'apps/shop/a.yaml'), 'utf8')).toBe('staged');
    expect(readdirSync(tempDir)).toEqual([]);
  });

  it('has its submodules as they were, and may have been deleted since', async () => {
    const repo = repository(testFolder(), { 'gone/a.yaml': 'old' });
    const lib = repository(join(repo.folder, 'lib'), { 'b.yaml': 'pinned' });
    repo.addSubmodule('lib', '../lib', lib.first);
    lib.commit({ 'b.yaml': 'later' });
    repo.git('rm', '-r', 'gone');
    const old = await folderAtRevision(join(repo.folder, 'gone'), 'main', hostOptions({ tempDir: testFolder() }));
    expect([textAt(old, 'gone/a.yaml'), textAt(old, 'lib/b.yaml')]).toEqual(['old', 'pinned']);
  });

  const open = (folder, revision) => folderAtRevision(folder, revision, hostOptions({ tempDir: testFolder() }));

  it('knows what changed since, also where git is told not to look', async () => {
    const names = ['same', 'touched', 'edited', 'removed', 'assumed', 'sparse', 'ü *'];
    const repo = repository(testFolder(), {
      ...Object.fromEntries(names.map((name) => [name, 'old'])),
      '.gitignore': 'ignored',
    });
    repo.git('update-index', '--assume-unchanged', 'assumed');
    repo.git('update-index', '--skip-worktree', 'sparse');
    writeTree(repo.folder, { edited: 'new', assumed: 'new', 'ü *': 'new', ignored: '', 'added/deep/a': '' });
    for (const name of ['removed', 'sparse']) rmSync(join(repo.folder, name));
    utimesSync(join(repo.folder, 'touched'), 1, 1);
    const old = await open(repo.folder, 'HEAD');
    expect([...old.contents.changed].sort()).toEqual([
      'added',
      'assumed',
      'edited',
      'ignored',
      'removed',
      'sparse',
      'ü *',
    ]);
    expect(names.map((name) => textAt(old, name))).toEqual(names.map(() => 'old'));
    expect([textAt(old, 'ignored'), textAt(old, 'added')]).toEqual(['missing', 'missing']);
    expect(readFileSync(join(await old.files.onDisk(), 'edited'), 'utf8')).toBe('old');
  });

  it('is the merge base if it ends in three dots', async () => {
    const repo = repository(testFolder(), { a: 'fork' });
    repo.commit({ a: 'main' });
    repo.git('checkout', '-b', 'topic', repo.first);
    repo.commit({ a: 'topic' });
    for (const revision of ['main...', 'main...HEAD'])
      expect(textAt(await open(repo.folder, revision), 'a')).toBe('fork');
    expect(await refusal(open(repo.folder, 'nope...'))).toContain('shallow clone');
  });

  it('can stand in for the working tree on a whole disk', async () => {
    const around = testFolder({ beside: 'outside', alias: { link: 'repo' } });
    const repo = repository(join(around, 'repo'), { a: 'old', link: { link: 'a' } });
    writeTree(repo.folder, { a: 'new' });
    const files = diskAtRevision(wholeDisk(around), (await open(repo.folder, 'HEAD')).contents);
    const texts = ['repo/link', 'alias/a', 'beside'].map((name) => textIn({ files, path: around }, name));
    expect(texts).toEqual(['old', 'old', 'outside']);
    expect(readFileSync(join(await files.onDisk(), around, 'repo/link'), 'utf8')).toBe('old');
  });

  it('needs a repository and a revision', async () => {
    const { folder } = repository(testFolder(), {});
    expect(await refusal(folderAtRevision(folder, 'nope', hostOptions()))).toContain('cannot read the revision "nope"');
    expect(await refusal(folderAtRevision(folder, '--all', hostOptions()))).toContain('is not valid');
    expect(await refusal(folderAtRevision(testFolder(), 'HEAD', hostOptions()))).toContain('not in a git repository');
  });
});
