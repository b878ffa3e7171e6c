import { chmodSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configMap, kustard, objectsIn, PROJECT } from '../support/cli.js';
import { testFolder } from '../support/host.js';

const TEXT = '# The shop.\nresources:\n  - a.yaml # first\ncommonLabels: {a: b}\n';
const textIn = (folder: string, name = 'kustomization.yaml') => readFileSync(join(folder, name), 'utf8');

describe('kustard edit', () => {
  test("takes Argo CD's command lines, through a symlink, and keeps the file's mode", () => {
    const folder = testFolder({ 'real.yaml': TEXT, Kustomization: { link: 'real.yaml' }, 'part/Kustomization': '' });
    chmodSync(join(folder, 'real.yaml'), 0o664);
    for (const line of ['set namesuffix -- -b', 'add label --force --without-selector a:c', 'add component part']) {
      expect(kustard(['edit', ...line.split(' ')], folder)).toEqual({ status: 0, stdout: '', stderr: '' });
    }
    expect(textIn(folder, 'real.yaml')).toBe(
      `${TEXT}nameSuffix: -b\nlabels:\n  - pairs:\n      a: c\ncomponents:\n  - part\n`,
    );
    expect(lstatSync(join(folder, 'Kustomization')).isSymbolicLink()).toBe(true);
    expect(statSync(join(folder, 'real.yaml')).mode & 0o777).toBe(0o664);
  });

  test.each([
    ['UTF-8 with a mark', (text) => Buffer.from(`\ufeff${text}`)],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('keeps %s', (_, encode) => {
    const folder = testFolder({ 'kustomization.yaml': encode(TEXT) });
    kustard(['edit', 'set', 'namespace', 'a'], folder);
    expect(readFileSync(join(folder, 'kustomization.yaml'))).toEqual(encode(`${TEXT}namespace: a\n`));
  });

  test.each([
    [TEXT, 'add label z:1 a:c', 'kustomization.yaml:4: a is already set here'],
    [TEXT, 'set image db:1 web:', 'has an empty tag'],
    [TEXT, 'add resource b.yaml', 'b.yaml does not exist'],
    [TEXT, 'set imag web:1', 'Did you mean image?'],
    ['resource: []\n', 'set namespace a', 'Did you mean resources?'],
    ['images: web\n', 'set image web:1', 'kustomization.yaml:1: images must be a list'],
    ['resources: [\n', 'set namespace a', 'kustomization.yaml:1:'],
  ])('leaves %j as it was when it refuses %s', (text, line, message) => {
    const folder = testFolder({ 'kustomization.yaml': text });
    const { status, stderr } = kustard(['edit', ...line.split(' ')], folder);
    expect([status, stderr]).toEqual([1, expect.stringContaining(message)]);
    expect([readdirSync(folder), textIn(folder)]).toEqual([['kustomization.yaml'], text]);
  });
});

test("kustard version names kustomize's first", () => {
  const { version } = JSON.parse(textIn(PROJECT, 'package.json'));
  expect(kustard(['version'], PROJECT).stdout).toBe(`v5.8.1\nkustard ${version}\n`);
  expect(kustard(['version', '--short'], PROJECT).stdout).toBe(`v5.8.1 kustard ${version}\n`);
});

describe("in kustomize's place", () => {
  function repoServer(kustomization: string, more = {}) {
    const checkouts = testFolder({
      'ours/.git/HEAD': '',
      'ours/app/kustomization.yaml': kustomization,
      'ours/app/a.yaml': configMap('a'),
      'theirs/kustomization.yaml': 'resources: [b.yaml]',
      'theirs/b.yaml': configMap('b'),
      ...more,
    });
    const root = join(checkouts, 'ours');
    const run = (args: string[], cwd: string, env = {}) => kustard(args, cwd, { KUSTARD_IN_PLACE: 'true', ...env });
    return {
      build: (...flags: string[]) => run(['build', join(root, 'app'), ...flags], root),
      details: () => run(['build', join(root, 'app')], root, { ARGOCD_APP_SOURCE_PATH: 'app' }),
      edit: (...args: string[]) => run(['edit', ...args], join(root, 'app')),
    };
  }

  test('a build gives the objects, and none for a kustomization that has none', () => {
    expect(objectsIn(repoServer('resources: [a.yaml]').build().stdout)).toMatchObject([{ metadata: { name: 'a' } }]);
    expect(repoServer('resources: []').build()).toMatchObject({ status: 0, stdout: '' });
  });

  test.each(['../../theirs', '../../theirs/b.yaml', 'link'])('a build does not read %s', (entry) => {
    const { build } = repoServer(`resources: [${entry}]`, { 'ours/app/link': { link: '../../theirs' } });
    const { status, stdout, stderr } = build('--load-restrictor', 'LoadRestrictionsNone');
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toContain(`app/kustomization.yaml:1: ${entry} is outside the repository`);
  });

  test('an edit does not look outside either', () => {
    expect(repoServer('resources: []').edit('add', 'component', '../../*').stderr).toContain('outside the repository');
  });

  test('a tag that Argo CD may have rewritten as a number is refused', () => {
    const rewritten =
      'images:\n- name: web\n  newTag: 1.1\npatches:\n- path: a.yaml\nresources:\n- a.yaml\ncomponents: []';
    expect(repoServer(rewritten).build().stderr).toContain(
      'app/kustomization.yaml:3: this text is written as a number',
    );
  });

  test('an image without its tag fails a render, but not the details page, which lacks most variables', () => {
    const { edit, build, details } = repoServer('resources: [a.yaml]');
    expect([edit('set', 'image', 'web:').status, details().status]).toEqual([0, 0]);
    expect(build()).toMatchObject({ status: 1, stderr: expect.stringContaining('"web:" has an empty tag') });
  });

  test('validate holds', () => {
    const { build } = repoServer('resources: [a.yaml]', { 'ours/app/a.yaml': configMap('a', 'dat: {}') });
    expect([build().status, build('--validate').status]).toEqual([0, 1]);
  });
});
