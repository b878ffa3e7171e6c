import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listApplications } from '../../src/index.js';
import { application, applicationSet, REPO } from '../applications/support.js';
import { commitAll, configMap, git, kustard, objectsIn } from '../support/cli.js';
import { testFolder, writeTree } from '../support/host.js';

function checkout(more = {}) {
  const root = testFolder({
    'argocd/root.yaml': application('root', { path: 'apps' }),
    'apps/web.yaml': application('web', { path: 'web' }),
    'apps/away.yaml': application('away', { path: 'x', repoURL: 'https://git.example/other.git' }),
    'web/a.yaml': configMap('a'),
    ...more,
  });
  commitAll(root);
  git(root, 'remote', 'add', 'origin', 'git@git.example:acme/fleet.git');
  return root;
}

describe('apps', () => {
  test('lists a checkout from any of its folders, and says what it skipped', () => {
    const { status, stdout, stderr } = kustard(['apps', 'root.yaml'], join(checkout(), 'argocd'));
    expect(stdout).toBe(`NAME  CLUSTER     NAMESPACE  SOURCE  DEFINED AT
root  in-cluster  shop       apps    argocd/root.yaml:1
away  in-cluster  shop       x       apps/away.yaml:1
web   in-cluster  shop       web     apps/web.yaml:1
`);
    expect(stderr).toMatch(/^apps\/away.yaml:8: skipped: Application away: .* out of reach\n.*--repo/);
    expect(status).toBe(0);
  });

  test("prints as JSON what the library gives, with inputs from their own repository's root", async () => {
    const [cwd, other] = [checkout(), testFolder({ 'x/b.yaml': configMap('b') })];
    const { stdout } = kustard(
      ['apps', 'argocd', '--format=json', '--repo', `https://git.example/other=${other}`],
      cwd,
    );
    const listed = JSON.parse(stdout);
    expect(listed.skipped).toEqual([]);
    expect(listed.applications[1]).toMatchObject({
      name: 'away',
      parent: 'root',
      inputs: ['x/b.yaml'],
      manifestGeneratePaths: '.',
    });
    expect(
      await listApplications({
        cwd,
        paths: ['argocd'],
        repos: { 'https://git.example/other': other },
        env: process.env,
      }),
    ).toEqual(listed);
  });

  test('prints the objects, without the children if so told', () => {
    const { stdout, stderr } = kustard(['apps', 'argocd', '--format', 'yaml', '--children=false'], checkout());
    expect([objectsIn(stdout), stderr]).toEqual([objectsIn(application('root', { path: 'apps' })), '']);
  });

  test('fails when Argo CD would refuse a definition', () => {
    const root = checkout({ 'argocd/set.yaml': applicationSet({ generators: [{ matrix: {} }], template: {} }) });
    expect(kustard(['apps', 'argocd'], root)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('broken: ApplicationSet set'),
    });
    expect(kustard(['apps', 'argocd/set.yaml'], root)).toMatchObject({ status: 1, stdout: '' });
  });

  test.each([
    [['nowhere'], 'nowhere does not exist'],
    [['--repo', 'dir'], '--repo takes URL=DIR'],
    [['--repo', `${REPO}=nowhere`], 'nowhere is not a folder'],
    [['--clusters', 'nowhere.yaml'], 'nowhere.yaml is not a file'],
    [['--app', 'wep'], 'Did you mean web?'],
  ])('refuses %j', (args, message) => {
    expect(kustard(['apps', ...args], checkout())).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

describe('build --apps', () => {
  test('prints one Application, or each under its name', () => {
    const root = checkout();
    expect(kustard(['build', '--apps', 'argocd', '--app', 'web'], root)).toEqual({
      status: 0,
      stdout: configMap('a'),
      stderr: '',
    });
    const { stdout, stderr } = kustard(['build', '--apps', 'argocd'], root);
    expect(stdout.match(/^# .*/gm)).toEqual(['# Application: root', '# Application: web']);
    expect([objectsIn(stdout).length, stderr]).toEqual([3, expect.stringContaining('skipped: Application away')]);
  });

  test('writes a folder for each, and removes only the files of objects that are gone', () => {
    const [root, out] = [checkout(), join(testFolder(), 'new')];
    kustard(['build', '--apps', 'argocd', '-o', out], root);
    writeTree(out, { 'web/kustomization.yaml': '' });
    writeTree(root, { 'web/a.yaml': configMap('b') });
    kustard(['build', '--apps', 'argocd', '-o', out], root);
    expect(readdirSync(out)).toEqual(['root', 'web']);
    expect(readdirSync(join(out, 'web'))).toEqual(['kustomization.yaml', 'v1_configmap_b.yaml']);
    expect(readFileSync(join(out, 'web/v1_configmap_b.yaml'), 'utf8')).toBe(configMap('b'));
  });

  test.each([
    [
      'one is broken',
      { 'apps/bad.yaml': application('bad', { path: 'nowhere' }) },
      [],
      'Application bad: nowhere does not exist',
    ],
    [
      'a named one is defined twice',
      { 'argocd/a.yaml': application('web', { path: 'web' }), 'argocd/b.yaml': application('web', { path: 'apps' }) },
      ['--app', 'web'],
      'another Application',
    ],
    ['a named one is skipped', {}, ['--app', 'away', '--app', 'web'], 'out of reach'],
    [
      'a name would leave the folder',
      { 'apps/up.yaml': application('../up', { path: 'web' }) },
      [],
      'no name for a folder',
    ],
  ])('writes nothing if %s', (_, more, args, message) => {
    const out = testFolder();
    const result = kustard(['build', '--apps', 'argocd', '-o', out, ...args], checkout(more));
    expect(result).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
    expect(readdirSync(out)).toEqual([]);
  });

  test('reads a pinned Application from history, and one on a branch from the working tree', () => {
    const pinnedTo = (targetRevision) => [
      `apps/${targetRevision}.yaml`,
      application(targetRevision, { path: 'web', targetRevision }),
    ];
    const root = checkout(Object.fromEntries(['v1.0.0', 'v2.0.0', 'release'].map(pinnedTo)));
    git(root, 'tag', 'v1.0.0');
    writeFileSync(join(root, 'web/a.yaml'), configMap('edited'));
    const build = (name) => kustard(['build', '--apps', 'apps', '--app', name], root);
    expect(build('v1.0.0').stdout).toBe(configMap('a'));
    expect(build('release').stdout).toBe(configMap('edited'));
    expect(build('v2.0.0').stderr).toContain('the checkout has no tag or commit "v2.0.0"');
  });
});
