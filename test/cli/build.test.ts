import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { commitAll, configMap, DEPLOYMENT, kustard, objectsIn, PROJECT, startKustard } from '../support/cli.js';
import { installed, testFolder } from '../support/host.js';

const hasKustomize = installed('kustomize');
const APP = { 'app/kustomization.yaml': 'resources: [web.yaml]\n', 'app/web.yaml': DEPLOYMENT };
const withResources = (yaml: string) =>
  testFolder({ 'kustomization.yaml': 'resources: [all.yaml]\n', 'all.yaml': yaml });

describe('build', () => {
  test('prints a folder, and the working folder by default', () => {
    const root = testFolder(APP);
    const result = kustard(['build', 'app'], root);
    expect(result).toMatchObject({ status: 0, stderr: '' });
    expect(objectsIn(result.stdout)).toEqual(objectsIn(DEPLOYMENT));
    expect(kustard(['build'], join(root, 'app'))).toEqual(result);
  });

  test('--format json prints one List, with exact integers', () => {
    const { stdout } = kustard(['build', '--format', 'json'], withResources(configMap('a', 'big: 9007199254740993\n')));
    expect(JSON.parse(stdout)).toMatchObject({ kind: 'List', items: [{ metadata: { name: 'a' } }] });
    expect(stdout).toContain('9007199254740993');
  });

  test('a failure names the place, and prints no manifest and no stack', () => {
    const root = testFolder({ ...APP, 'app/kustomization.yaml': 'resources:\n  - web.yaml\n  - gone.yaml\n' });
    const { status, stdout, stderr } = kustard(['build', 'app'], root);
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toMatch(/^app\/kustomization\.yaml:3: .*gone\.yaml/);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(kustard(['build', '--stack-trace', 'app'], root).stderr).toMatch(/^\s+at /m);
  });

  test('warnings are plain text on stderr', () => {
    const root = testFolder({
      ...APP,
      'app/kustomization.yaml': 'resources: [web.yaml]\nimages: [{name: x, newTag: b}]\n',
    });
    expect(kustard(['build', 'app'], root)).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/^app\/kustomization\.yaml:2: warning: /),
    });
  });

  test('builds a folder of a git repository', () => {
    const repository = testFolder(APP);
    commitAll(repository);
    const { stdout } = kustard(
      ['build', `file://${repository}//app?ref=main`, '--cache-dir', testFolder()],
      testFolder(),
    );
    expect(objectsIn(stdout)).toEqual(objectsIn(DEPLOYMENT));
  });

  test("takes kustomize's hidden flags, and says which cannot work", () => {
    const root = withResources(`${DEPLOYMENT}---\n${configMap('a')}`);
    const flags = ['--reorder=none', '--enable-managedby-label', '--network', '-e', 'A=b', '--mount', 'type=bind'];
    const { stdout, stderr } = kustard(['build', ...flags], root);
    expect(objectsIn(stdout).map(({ kind }) => kind)).toEqual(['Deployment', 'ConfigMap']);
    expect(stdout).toContain('app.kubernetes.io/managed-by');
    for (const flag of ['--network', '--env', '--mount']) expect(stderr).toContain(`${flag} has no effect`);
  });

  test.skipIf(!hasKustomize)('knows every flag that kustomize build lists (needs kustomize)', () => {
    const help = spawnSync('kustomize', ['build', '--help'], { encoding: 'utf8' }).stdout;
    const sample: Record<string, string> = { '--load-restrictor': 'LoadRestrictionsNone' };
    const args = [...help.matchAll(/^ +(?:-\w, )?(--[\w-]+)( string\w*)?/gm)]
      .filter(([, flag]) => flag !== '--help')
      .flatMap(([, flag, type]) => (type ? [flag, sample[flag] ?? 'x'] : [flag]));
    expect(args.length).toBeGreaterThan(15);
    expect(kustard(['build', 'app', ...args], testFolder(APP)).status).toBe(0);
  });
});

describe('--output', () => {
  const SEVERAL = [
    configMap('One', '  namespace: shop\n'),
    DEPLOYMENT,
    'apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata:\n  name: system:reader\n',
  ];

  test('replaces a file, keeps its mode, and leaves it alone on failure', () => {
    const root = testFolder({ ...APP, 'out.yaml': 'old' });
    chmodSync(join(root, 'out.yaml'), 0o600);
    expect(kustard(['build', 'nowhere', '-o', 'out.yaml'], root).status).toBe(1);
    expect(readFileSync(join(root, 'out.yaml'), 'utf8')).toBe('old');
    expect(kustard(['build', 'app', '-o=out.yaml'], root)).toEqual({ status: 0, stdout: '', stderr: '' });
    expect(objectsIn(readFileSync(join(root, 'out.yaml'), 'utf8'))).toEqual(objectsIn(DEPLOYMENT));
    expect(statSync(join(root, 'out.yaml')).mode & 0o777).toBe(0o600);
    expect(readdirSync(root)).toEqual(['app', 'out.yaml']);
  });

  test.each([
    [SEVERAL, ['default_apps_v1_deployment_web.yaml', 'shop_v1_configmap_one.yaml']],
    [SEVERAL.slice(1), ['apps_v1_deployment_web.yaml']],
  ])("writes a folder with kustomize's file names", (objects, namespaced) => {
    const [root, out] = [withResources(objects.join('---\n')), testFolder()];
    expect(kustard(['build', '-o', out], root).status).toBe(0);
    const names = [...namespaced, 'rbac.authorization.k8s.io_v1_clusterrole_system:reader.yaml'].sort();
    expect(readdirSync(out)).toEqual(names);
    if (!hasKustomize) return;
    const theirs = testFolder();
    spawnSync('kustomize', ['build', '-o', theirs], { cwd: root });
    expect(readdirSync(theirs)).toEqual(names);
  });

  test.each([
    ['a name with a path', [configMap('a'), configMap('x/../../escaped')], 'no valid file name'],
    ['names that differ only in case', [configMap('a'), configMap('A')], 'the same file name'],
  ])('refuses %s, and writes nothing', (_, objects, message) => {
    const root = withResources(objects.join('---\n'));
    mkdirSync(join(root, 'out'));
    expect(kustard(['build', '-o', 'out'], root)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
    expect(readdirSync(root, { recursive: true }).sort()).toEqual(['all.yaml', 'kustomization.yaml', 'out']);
  });

  test('says why it cannot write', () => {
    expect(kustard(['build', 'app', '-o', 'no/such.yaml'], testFolder(APP))).toMatchObject({
      status: 1,
      stderr: 'cannot write no/such.yaml: it does not exist\n',
    });
  });
});

describe('pipes and signals', () => {
  const large = () => withResources(configMap('large', `data:\n  text: ${'x'.repeat(3_000_000)}\n  last: end\n`));

  test('a slow reader gets all of the output', async () => {
    // The warning makes Node open stderr, and so takes the path that a shared pipe would.
    const child = startKustard(['build', '--network'], large());
    await once(child.stdout, 'readable');
    await sleep(200);
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    expect(status).toBe(0);
    expect(output.length).toBeGreaterThan(3_000_000);
    expect(output.endsWith('last: end\n')).toBe(true);
  });

  test('a reader that leaves ends the run quietly, and not as a success', async () => {
    const child = startKustard(['build'], large());
    await once(child.stdout, 'readable');
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect({ status, stderr }).toEqual({ status: 141, stderr: '' });
  });

  test('SIGTERM stops a running function too', async () => {
    const root = testFolder({
      'kustomization.yaml': 'generators: [slow.yaml]\n',
      'slow.yaml': `apiVersion: example.com/v1\nkind: Slow\nmetadata:\n  name: slow\n  annotations:\n    config.kubernetes.io/function: "exec: {path: ./slow.sh}"\n`,
      'slow.sh':
        '#!/bin/sh\necho $$ > "$(dirname "$0")/pid.new"\nmv "$(dirname "$0")/pid.new" "$(dirname "$0")/pid"\nexec sleep 50\n',
    });
    chmodSync(join(root, 'slow.sh'), 0o755);
    const child = startKustard(['build', '--enable-alpha-plugins', '--enable-exec'], root);
    await vi.waitUntil(() => existsSync(join(root, 'pid')), { timeout: 20_000 });
    child.kill('SIGTERM');
    const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    expect({ status, stdout }).toEqual({ status: 143, stdout: '' });
    const pid = Number(readFileSync(join(root, 'pid'), 'utf8'));
    expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  });
});

describe('help', () => {
  test("--version is the package's", () => {
    const { version } = JSON.parse(readFileSync(join(PROJECT, 'package.json'), 'utf8'));
    expect(kustard(['--version'], PROJECT)).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
  });

  test.each(['', 'build', 'diff', 'explain', 'generate'])('kustard %s --help has examples', (command) => {
    const { status, stdout } = kustard([command, '--help'].filter(Boolean), PROJECT);
    expect(status).toBe(0);
    expect(stdout).toMatch(new RegExp(`Examples:\\n[^]*kustard ${command}`));
  });

  test('a misspelt flag gets a suggestion', () => {
    expect(kustard(['build', '--enable-hlem'], PROJECT)).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('Did you mean --enable-helm?'),
    });
  });
});
