import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { pluginRoot } from '../../src/cli/session/root.js';
import { configMap, DEPLOYMENT, kustard, objectsIn, PROJECT } from '../support/cli.js';
import { type Files, testFolder, writeTree } from '../support/host.js';

const { spec } = parse(readFileSync(join(PROJECT, 'plugin.yaml'), 'utf8'));
const COMMANDS = {
  discover: spec.discover.find.command,
  init: spec.init.command,
  generate: spec.generate.command,
  parameters: spec.parameters.dynamic.command,
};

const APPLICATION = {
  ARGOCD_APP_NAME: 'shop',
  ARGOCD_APP_REVISION: 'abc1234',
  ARGOCD_APP_SOURCE_PATH: 'apps/shop',
  ARGOCD_APP_PARAMETERS: 'null',
};

/** A request as the stock server unpacks it, beside another tenant's. */
function unpack(files: Files = {}) {
  const workdir = testFolder({
    '_cmp_server/other/kustomization.yaml': 'resources: [private.yaml]\n',
    '_cmp_server/other/private.yaml': configMap('of-another-tenant'),
  });
  const root = join(workdir, '_cmp_server/request');
  writeTree(root, {
    'base/kustomization.yaml': 'resources: [web.yaml]\n',
    'base/web.yaml': DEPLOYMENT,
    'apps/shop/kustomization.yaml': 'resources: [../../base]\n',
    ...files,
  });
  const run = (step: keyof typeof COMMANDS, env: Record<string, string> = APPLICATION, ...flags: string[]) => {
    const [program, ...args] = COMMANDS[step];
    expect(program).toBe('kustard');
    return kustard([...args, ...flags], join(root, 'apps/shop'), { ARGOCD_CMP_WORKDIR: workdir, ...env });
  };
  return { workdir, root, run };
}

const kustomization = (text: string) => unpack({ 'apps/shop/kustomization.yaml': text });

describe('the commands of plugin.yaml', () => {
  test('discover, load, render and describe an app', () => {
    const { run } = unpack();
    const env = { ...APPLICATION, ARGOCD_APP_PARAMETERS: '[{"name":"namePrefix","string":"eu-"}]' };
    expect(run('discover', env)).toEqual({ status: 0, stdout: 'apps/shop\n', stderr: '' });
    expect(run('init', env)).toEqual({ status: 0, stdout: '# The app loads.\n', stderr: '' });
    expect(objectsIn(run('generate', env).stdout)).toMatchObject([{ metadata: { name: 'eu-web' } }]);
    expect(JSON.parse(run('parameters', env).stdout)).toContainEqual(expect.objectContaining({ name: 'images' }));
  });

  test('discover declines in silence', () => {
    const { run } = unpack();
    const declined = { status: 0, stdout: '', stderr: '' };
    expect(run('discover', {})).toEqual(declined);
    expect(run('discover', { ...APPLICATION, KUSTARD_DISCOVERY: 'marked' })).toEqual(declined);
    expect(run('discover', {}, '--discovery', 'all').stdout).toBe('apps/shop\n');
  });

  test('a success is logged as JSON, at the level that Argo CD asks for', () => {
    const { run } = kustomization('resources: [../../base]\nimages: [{name: x, newTag: b}]\n');
    const lines = run('generate').stderr.trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { level: 'warning', app: 'shop', place: 'apps/shop/kustomization.yaml:2', time: expect.any(String) },
      { level: 'info', app: 'shop', revision: 'abc1234', objects: 1, warnings: 1, msg: 'generated manifests' },
    ]);
    expect(run('generate', { ...APPLICATION, ARGOCD_CMP_SERVER_LOGLEVEL: 'error' }).stderr).toBe('');
  });

  test.each(['init', 'generate'] as const)('a failure of %s is plain text, with paths from the root', (step) => {
    const { run, workdir } = kustomization('resources:\n  - ../../bass\n');
    const { status, stdout, stderr } = run(step);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toMatch(/^apps\/shop\/kustomization\.yaml:2: /);
    expect(stderr).not.toContain(workdir);
  });

  test.each([
    ['a path', 'resources: [../../../other]\n'],
    ['a symlink', 'resources: [link/private.yaml]\n'],
    ['a file URL', 'resources: ["file://WORKDIR/_cmp_server/other"]\n'],
  ])("%s does not reach another tenant's checkout", (_, text) => {
    const { run, root, workdir } = unpack();
    writeTree(root, { 'apps/shop/kustomization.yaml': text.replace('WORKDIR', workdir) });
    symlinkSync('../../../other', join(root, 'apps/shop/link'));
    expect(run('generate', { ...APPLICATION, KUSTARD_LOAD_RESTRICTOR: 'LoadRestrictionsNone' })).toEqual({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^apps\/shop\/kustomization\.yaml:1: /),
    });
  });

  test("--env-file takes the sidecar's file, never the repository's", () => {
    const settings = 'KUSTARD_DISCOVERY=all\n';
    const { run, root } = unpack({ 'apps/shop/.env': settings });
    for (const path of ['.env', join(root, 'apps/shop/.env')]) {
      expect(run('discover', {}, '--env-file', path)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('would be read from the repository'),
      });
    }
    expect(run('discover', {}, '--env-file', join(testFolder({ env: settings }), 'env')).stdout).toBe('apps/shop\n');
  });
});

describe('the root', () => {
  const rootOf = (folder: string, env: Record<string, string> = {}) => pluginRoot(folder, new Map(Object.entries(env)));

  test('is directly below _cmp_server, even if the repository has a folder of that name', () => {
    expect(rootOf('/work/_cmp_server/id/a/_cmp_server/b', { ARGOCD_APP_SOURCE_PATH: 'b' })).toBe(
      '/work/_cmp_server/id',
    );
  });

  test('follows the work folder that the server was given', () => {
    const env = { ARGOCD_CMP_WORKDIR: '/a/_cmp_server/b' };
    expect(rootOf('/a/_cmp_server/b/_cmp_server/id/app', env)).toBe('/a/_cmp_server/b/_cmp_server/id');
  });

  test('elsewhere is what the source path implies, or the checkout', () => {
    const top = testFolder({ 'repo/a/b/kustomization.yaml': '' });
    const app = join(top, 'repo/a/b');
    mkdirSync(join(top, 'repo/.git'));
    expect(rootOf(app, { ARGOCD_APP_SOURCE_PATH: './b/' })).toBe(join(top, 'repo/a'));
    for (const path of ['.', '', 'elsewhere', 'xa/b']) {
      expect(rootOf(app, { ARGOCD_APP_SOURCE_PATH: path })).toBe(join(top, 'repo'));
    }
  });

  test('is never the whole disk or a folder that many share', () => {
    expect(rootOf('/nowhere/team/repo/app')).toBe('/nowhere/team');
    expect(rootOf('/nowhere/team/app', { ARGOCD_APP_SOURCE_PATH: 'nowhere/team/app' })).toBe('/nowhere/team');
    expect(() => rootOf('/')).toThrow("not an application's folder");
    expect(() => rootOf('/nowhere/_cmp_server')).toThrow("not an application's folder");
  });
});
