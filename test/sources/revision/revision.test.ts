import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderAtRevision } from '../../../src/sources/revision/revision.js';
import { repository } from '../../support/git-server.js';
import { hostOptions, refusal, testFolder, textIn, writeTree } from '../../support/host.js';

describe('a folder at a revision', () => {
  it('is copied out without a change to the working tree or the index', async () => {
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
    expect([old.path, textIn(old, 'a.yaml'), textIn(old, '../../base/b.yaml')]).toEqual(['apps/shop', 'old', 'base']);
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
    expect([textIn(old, 'a.yaml'), textIn(old, '../lib/b.yaml')]).toEqual(['old', 'pinned']);
  });

  it('needs a repository and a revision', async () => {
    const { folder } = repository(testFolder(), {});
    expect(await refusal(folderAtRevision(folder, 'nope', hostOptions()))).toContain('cannot read the revision "nope"');
    expect(await refusal(folderAtRevision(folder, '--all', hostOptions()))).toContain('is not valid');
    expect(await refusal(folderAtRevision(testFolder(), 'HEAD', hostOptions()))).toContain('not in a git repository');
  });
});
