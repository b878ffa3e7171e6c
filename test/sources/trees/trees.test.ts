import { execFileSync } from 'node:child_process';
import { realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { diskTree, wholeDisk, wholeDiskPath } from '../../../src/sources/trees/disk.js';
import { memoryTree } from '../../../src/sources/trees/memory.js';
import { testFolder } from '../../support/host.js';

const linked = () =>
  testFolder({
    'other/secret': 'theirs',
    'root/a/b/file': 'text',
    'root/a/up': { link: '..' },
    'root/a/out': { link: '../../other' },
    'root/deep': { link: 'a/b' },
    'root/beside': { link: 'deep/../b/file' },
    'root/back': { link: '../root/a' },
    'root/absolute': { link: '/' },
    'root/loop': { link: 'loop' },
    'root/dangling': { link: 'nothing' },
  });

describe('a folder on disk', () => {
  it('follows links to real paths', () => {
    const tree = diskTree(join(linked(), 'root'));
    for (const path of ['a/b/file', 'deep/file', 'beside', 'a/up/deep/file', './a//x/../b/file']) {
      expect(tree.find(path)).toEqual({ kind: 'file', path: 'a/b/file', size: 4 });
    }
    expect(tree.find('a/up/')).toEqual({ kind: 'folder', path: '.' });
    expect(tree.list('a')).toEqual(['b', 'out', 'up']);
  });

  it.each(['..', '../other/secret', 'a/out/secret', 'back', 'absolute', '/'])('finds %s outside', (path) => {
    expect(diskTree(join(linked(), 'root')).find(path)).toEqual({ kind: 'outside' });
  });

  it('finds no file in loops, broken links, pipes and impossible names', () => {
    const root = join(linked(), 'root');
    execFileSync('mkfifo', [join(root, 'pipe')]);
    for (const path of ['loop', 'dangling', 'pipe', 'a/b/file/x', 'a\0', 'x'.repeat(5000)]) {
      expect(diskTree(root).find(path)).toEqual({ kind: 'missing' });
    }
  });

  it('names an unreadable file by its path from the root', () => {
    const tree = diskTree(join(linked(), 'root'));
    expect(() => tree.read('a')).toThrow(/^cannot read a: it is a folder$/);
    expect(() => tree.read('../other/secret')).toThrow('outside the repository');
  });

  it('finds only what the system finds, and only inside the root', () => {
    const root = join(linked(), 'root');
    const tree = diskTree(root);
    const step = fc.constantFrom('a', 'b', 'file', 'up', 'out', 'deep', 'beside', 'back', 'loop', '..', '.', 'secret');
    const property = fc.property(fc.array(step, { minLength: 1, maxLength: 5 }), (steps) => {
      const found = tree.find(steps.join('/'));
      if (!('path' in found)) return;
      const real = realpathSync.native(join(root, ...steps));
      expect(found.path).toBe(relative(root, real) || '.');
      expect(found.path).not.toMatch(/^\.\./);
      expect(found.kind === 'file').toBe(statSync(real).isFile());
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

it("a person's whole disk follows any link, and shows paths from the working folder", () => {
  const cwd = join(linked(), 'root');
  const tree = wholeDisk(cwd);
  const found = tree.find(wholeDiskPath(cwd, 'a/out/secret'));
  expect('path' in found && tree.show(found.path)).toBe('../other/secret');
  expect(tree.find(join(cwd, 'absolute'))).toEqual({ kind: 'folder', path: '.' });
});

describe('files in memory', () => {
  it('have the folders that their paths imply', () => {
    const tree = memoryTree({ 'a/z': 'é', './a/__proto__/x': new Uint8Array(0) });
    expect(tree.list('a')).toEqual(['__proto__', 'z']);
    expect(tree.find('a/z')).toEqual({ kind: 'file', path: 'a/z', size: 2 });
    expect(tree.find('a/__proto__/x').kind).toBe('file');
    expect(tree.find('constructor').kind).toBe('missing');
    expect(tree.find('../a').kind).toBe('outside');
  });

  it('must form a tree', () => {
    expect(() => memoryTree({ '../a': '' })).toThrow('below the root');
    expect(() => memoryTree({ a: '', 'a/b': '' })).toThrow('both a file and a folder');
  });
});
