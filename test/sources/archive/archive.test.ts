import { execFileSync } from 'node:child_process';
import fs, { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { defaultsOf, LIMITS } from '../../../src/settings/table.js';
import { readArchive } from '../../../src/sources/archive/read.js';
import { diskTree } from '../../../src/sources/trees/disk.js';
import { archiveOf, tarOf } from '../../support/archive.js';
import { writeTree } from '../../support/host.js';

const base = mkdtempSync(join(tmpdir(), 'kustard-test-'));
afterAll(() => rmSync(base, { recursive: true, force: true }));
const folder = () => mkdtempSync(join(base, 'f'));

async function* pieces(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

async function open(bytes, { limits = {}, piece = 65536, scratch = folder(), memory = { bytes: 2 ** 26 } } = {}) {
  const archive = await readArchive(pieces(bytes, piece), {
    limits: { ...defaultsOf(LIMITS), ...limits },
    scratch,
    memory,
  });
  return { ...archive.files(scratch), ...archive };
}

const text = (tree, path) => Buffer.from(tree.read(tree.find(path).path)).toString();

describe('reading', () => {
  test('gives files, folders and links, and leaves .git out', async () => {
    const tree = await open(
      archiveOf({ 'b/x': '1', './a': '', '.git/config': 'c', 'sub/.git': 'g', '.gitignore': 'i', l: { link: 'b' } }),
    );
    expect(tree.list('.')).toEqual(['.gitignore', 'a', 'b', 'l']);
    expect(tree.find('l/x')).toEqual({ kind: 'file', path: 'b/x', size: 1 });
    expect(tree.find('.git/config')).toEqual({ kind: 'missing' });
  });

  test.each([1, 7, 511, 513])('does not depend on pieces of %i bytes', async (piece) => {
    const long = `${'é'.repeat(70)}/a\nb=${'n'.repeat(200)}`;
    const tree = await open(gzipSync(tarOf({ [long]: 'x'.repeat(600), l: { link: long } }), { level: 0 }), { piece });
    expect(text(tree, 'l')).toBe('x'.repeat(600));
  });

  test('takes the long names and hard links that the tar program writes', async () => {
    const [root, long] = [folder(), 'n'.repeat(150)];
    writeFileSync(join(root, long), 'content');
    fs.linkSync(join(root, long), join(root, 'hard'));
    fs.symlinkSync(long, join(root, 'soft'));
    const tree = await open(execFileSync('tar', ['-cz', '-C', root, '.']));
    expect([long, 'hard', 'soft'].map((path) => text(tree, path))).toEqual(['content', 'content', 'content']);
  });

  test.each(['gnu', 'pax'])('keeps names that are not UTF-8 apart, as on disk (%s)', async (format) => {
    const root = folder();
    for (const name of ['caf\xe9', 'caf\xe8', `${'n'.repeat(120)}\xff`]) {
      writeFileSync(Buffer.from(`${root}/${name}`, 'latin1'), name);
    }
    writeFileSync(join(root, 'café 💀'), 'plain');
    const tree = await open(execFileSync('tar', [`--format=${format}`, '-cz', '-C', root, '.'], { stdio: 'pipe' }));
    const contents = (files) => files.list('.').map((name) => [name, text(files, name)]);
    expect(new Set(contents(tree).map(([, content]) => content)).size).toBe(4);
    expect(text(tree, 'café 💀')).toBe('plain');
    for (const copy of [root, await tree.onDisk()]) expect(contents(diskTree(copy))).toEqual(contents(tree));
  });

  test('joins a path that the header holds in two fields', async () => {
    const path = `${'a'.repeat(90)}/${'b'.repeat(90)}`;
    expect(text(await open(archiveOf({ [path]: 'x' })), path)).toBe('x');
  });

  test('finds each content where plain files, programs and folders alternate', async () => {
    const files = {
      'a/1': 'one',
      'a/run': { content: 'program', mode: 0o755 },
      'a/2': 'two',
      'a/b/3': 'three',
      'a/4': 'four',
    };
    const tree = await open(archiveOf(files));
    expect(Object.keys(files).map((path) => text(tree, path))).toEqual(['one', 'program', 'two', 'three', 'four']);
  });

  test('treats __proto__ as a name', async () => {
    const tree = await open(archiveOf([['__proto__/constructor', 'x']]));
    expect([text(tree, '__proto__/constructor'), tree.find('toString').kind]).toEqual(['x', 'missing']);
  });

  test('touches no disk while the contents fit in memory', async () => {
    const scratch = join(base, 'unmade');
    const tree = await open(archiveOf({ a: 'x' }), { scratch });
    expect([text(tree, 'a'), fs.existsSync(scratch)]).toEqual(['x', false]);
  });

  test('keeps what does not fit in a file without a name', async () => {
    const scratch = folder();
    const files = { a: 'aaaa', b: '0123456'.repeat(200_000), c: 'cc', d: 'ddd' };
    const memory = { bytes: 300_000 };
    const tree = await open(archiveOf(files), { memory, scratch });
    for (const [path, content] of Object.entries(files)) expect(text(tree, path)).toBe(content);
    expect(readdirSync(scratch)).toEqual([]);
    tree.close();
    expect(memory.bytes).toBe(300_000);
  });

  test('without a temporary folder, fails only for the files that needed one', async () => {
    const tree = await open(archiveOf({ a: 'a', b: 'b'.repeat(600_000) }), {
      memory: { bytes: 300_000 },
      scratch: '/dev/null/x',
    });
    expect([text(tree, 'a'), tree.whole]).toEqual(['a', false]);
    expect(() => tree.read('b')).toThrow('cannot keep b in the temporary folder');
  });
});

describe('refusals', () => {
  const whole = tarOf({ a: 'x'.repeat(2000), b: 'y' });
  const flipped = Buffer.from(whole);
  flipped[512] ^= 1;

  test.each([
    ['a parent path', archiveOf({ '../x': '' }), 'entry "../x" is outside the repository'],
    ['a hidden parent path', archiveOf({ 'a/../../x': '' }), 'is outside the repository'],
    ['an absolute path', archiveOf({ '/x': '' }), 'is outside the repository'],
    ['a hard link to the outside', archiveOf({ a: { type: 'Link', link: '../x' } }), 'is outside the repository'],
    ['a file below a symlink', archiveOf({ l: { link: '..' }, 'l/x': '' }), 'lies below a file or a symlink'],
    ['an endless name', archiveOf({ [`${'a/'.repeat(3000)}x`]: '' }), 'too long a name'],
    ['no bytes', Buffer.alloc(0), 'damaged'],
    ['a tar without gzip', whole, 'damaged: gzip'],
    ['a cut gzip', gzipSync(whole).subarray(0, -6), 'damaged: gzip'],
    ['a cut tar', gzipSync(whole.subarray(0, 1500)), 'ends inside an entry'],
    ['a damaged header', gzipSync(flipped), 'no valid tar header'],
    ['entries after the end', gzipSync(Buffer.concat([whole, whole])), 'an entry follows its end'],
  ])('%s', async (_, bytes, message) => {
    await expect(open(bytes)).rejects.toThrow(message);
  });

  test.each([
    ['a symlink over a folder', { 'a/l/x': '', 'a/l': { link: '..' } }],
    [
      'a folder over a file',
      [
        ['a/l', ''],
        ['a/l/', { type: 'Directory' }],
        ['a/l/x', ''],
      ],
    ],
    [
      'two files of one name',
      [
        ['a/l', 'x'],
        ['a/l', 'y'],
      ],
    ],
  ])('%s, each time that its folder is looked into', async (_, entries) => {
    const tree = await open(archiveOf(entries));
    for (const path of ['a/l', 'a/l/x']) expect(() => tree.find(path)).toThrow('"a/l" occurs twice');
    await expect(tree.onDisk()).rejects.toThrow('occurs twice');
  });

  test('a size past the limit is refused from its header', async () => {
    const promised = archiveOf({ '.git/big': { size: 5 * 2 ** 30 } });
    await expect(open(promised)).rejects.toThrow('the limit max-unpacked-size is 1073741824 bytes');
  });

  test('padding counts towards the size', async () => {
    const padded = gzipSync(Buffer.concat([whole, Buffer.alloc(2 ** 21)]));
    await expect(open(padded, { limits: { 'max-unpacked-size': 2 ** 20 } })).rejects.toThrow('max-unpacked-size');
  });

  test('implied folders count as entries', async () => {
    const limits = { 'max-entries': 4 };
    await open(archiveOf({ 'a/b/c': '' }), { limits });
    await expect(open(archiveOf({ 'a/b/c/d': '' }), { limits })).rejects.toThrow('the limit max-entries is 4');
  });

  test('damage gives a tree or a clean error', async () => {
    const tar = tarOf({ a: 'x', [`${'é'.repeat(120)}`]: 'y', l: { link: 'a' } });
    const damage = fc.array(fc.tuple(fc.nat(tar.length - 1), fc.nat(255)), { maxLength: 4 });
    const property = fc.asyncProperty(damage, async (changes) => {
      const bytes = Buffer.from(tar);
      for (const [at, value] of changes) bytes[at] = value;
      const outcome = await open(gzipSync(bytes)).catch((error) => error);
      expect(outcome.name ?? outcome.find('.').kind).toMatch(/^(KustardError|folder)$/);
    });
    await fc.assert(property, { seed: 4, numRuns: 300 });
  });
});

describe('on disk', () => {
  test('programs get modes, and only the links that stay inside', async () => {
    const tree = await open(
      archiveOf({
        run: { content: '#!', mode: 0o4777 },
        'a/in': { link: '../run' },
        'a/up': { link: '..' },
        out: { link: 'a/up/..' },
        absolute: { link: base },
      }),
    );
    expect([tree.find('out').kind, tree.find('absolute').kind]).toEqual(['outside', 'outside']);
    const root = await tree.onDisk();
    expect(await tree.onDisk()).toBe(root);
    expect(readdirSync(root).sort()).toEqual(['a', 'run']);
    expect(readFileSync(join(root, 'a/in'), 'utf8')).toBe('#!');
    expect(statSync(join(root, 'run')).mode & 0o7122).toBe(0o100);
  });

  test('disk equals archive', async () => {
    const pathOf = (...names) => fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 3 });
    const path = pathOf('a', 'b', 'c').map((steps) => steps.join('/'));
    const route = pathOf('a', 'b', 'c', '..', '.').map((steps) => steps.join('/'));
    const entries = fc.array(fc.tuple(path, fc.oneof(fc.string(), fc.record({ link: route }))), { maxLength: 8 });
    const seen = (tree, at) => {
      const found = tree.find(at);
      if (found.kind === 'file') return [found, text(tree, at)];
      return [found, found.kind === 'folder' && tree.list(found.path)];
    };
    const property = fc.asyncProperty(entries, fc.array(route, { minLength: 20 }), async (all, probes) => {
      const nested = (a, b) => `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);
      const kept = all.filter(([a], index) => !all.slice(0, index).some(([b]) => nested(a, b)));
      const root = folder();
      writeTree(root, Object.fromEntries(kept));
      const [archive, disk] = [await open(archiveOf(kept)), diskTree(root)];
      for (const probe of probes) expect(seen(archive, probe)).toEqual(seen(disk, probe));
    });
    await fc.assert(property, { seed: 8, numRuns: 200 });
  });
});
