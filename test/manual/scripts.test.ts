/** The scripts and programs that the manual gives without their output. */
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { below, namesOf, smallApp } from '../support/apps.js';
import { git, objectsIn, PROJECT } from '../support/cli.js';
import { gitServer, repository } from '../support/git-server.js';
import { installed, testFolder, writeTree } from '../support/host.js';
import { testSidecar } from '../support/sidecar.js';
import { blockWith, checkoutOf, shell } from './pages.js';

/** examples/fleet on a branch that has left `origin/main`. */
function fleet() {
  const root = checkoutOf('examples/fleet');
  git(root, 'remote', 'add', 'origin', 'https://git.example/acme/fleet.git');
  git(root, 'update-ref', 'refs/remotes/origin/main', 'HEAD');
  return root;
}

function runProgram(program, cwd) {
  const project = testFolder({ 'program.mjs': program, 'node_modules/kustard': { link: PROJECT } });
  return shell('node "$PROGRAM"', cwd, { PROGRAM: join(project, 'program.mjs') });
}

test("the README's first command renders the shop", async () => {
  const [command] = /kustard build .*/.exec(blockWith('README.md', 'sh', 'npx kustard'));
  expect(namesOf(objectsIn((await shell(command, PROJECT)).stdout))).toContain('prod-web');
});

test("the README's commands for one's own repository each give a report", async () => {
  const root = checkoutOf('examples/shop');
  const commands = blockWith('README.md', 'sh', 'kustard check').trim().split('\n');
  expect(await Promise.all(commands.map((command) => shell(command, root)))).toMatchObject([
    { status: 1, stdout: expect.stringContaining('(env-files)') },
    { status: 0 },
    { status: 0, stdout: expect.stringContaining('against HEAD') },
  ]);
});

test.skipIf(!installed('kustomize'))("diff compares with one's own kustomize", async () => {
  const result = await shell(blockWith('docs/diff.md', 'sh', '--kustomize'), checkoutOf('examples/shop'));
  expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining('5.8.1') });
});

test('the two commands for any CI pass a difference, and fail a broken app', async () => {
  const [root, script] = [fleet(), `set -e\n${blockWith('docs/pull-requests.md', 'sh', 'kustard.md')}`];
  writeTree(root, { 'shop/staging/kustomization.yaml': 'resources: [../base]\nnamePrefix: next-\n' });
  expect((await shell(script, root)).status).toBe(0);
  expect(readFileSync(join(root, 'kustard.md'), 'utf8')).toContain('shop-lab');
  rmSync(join(root, 'shop/base'), { recursive: true });
  expect((await shell(script, root)).status).not.toBe(0);
});

test('the bot refuses a change that would prune an object', async () => {
  const [root, bot] = [fleet(), blockWith('docs/pull-requests.md', 'js', 'pruned')];
  expect((await runProgram(bot, root)).status).toBe(0);
  writeTree(root, { 'shop/staging/kustomization.yaml': 'resources: [../base]\nnamePrefix: next-\n' });
  expect(await runProgram(bot, root)).toMatchObject({ status: 1, stdout: expect.stringMatching(/pruned/i) });
});

test("the library's program renders the shop", async () => {
  const result = await runProgram(blockWith('docs/library.md', 'js', 'diskTree'), PROJECT);
  expect(result).toEqual({ status: 0, stdout: '4 objects, 0 warnings\n' });
});

test("a function's script reads a long variable from either place", async () => {
  const script = `${blockWith('docs/remotes.md', 'sh', 'KUBE_API_VERSIONS_FILE')}echo "$versions"`;
  const folder = testFolder({ versions: 'batch/v1' });
  expect((await shell(script, folder, { KUBE_API_VERSIONS: 'apps/v1' })).stdout).toBe('apps/v1\n');
  expect((await shell(script, folder, { KUBE_API_VERSIONS_FILE: 'versions' })).stdout).toBe('batch/v1\n');
});

test.skipIf(!installed('grpcurl'))('grpcurl asks the sidecar for its health', async () => {
  const { socketDir } = await testSidecar();
  const script = blockWith('docs/operations.md', 'sh', 'grpcurl').replace('/home/argocd/cmp-server/plugins', socketDir);
  expect(JSON.parse((await shell(script, socketDir)).stdout)).toEqual({ status: 'SERVING' });
});

test.skipIf(!installed('curl'))("curl gets a pull request's preview", async () => {
  const root = testFolder();
  const shop = repository(join(root, 'shop'), below('overlays/production', smallApp('one')));
  shop.git('update-ref', 'refs/pull/42/head', 'HEAD');
  const [host, token] = [await gitServer(root), { KUSTARD_API_TOKEN: 'token-for-tests' }];
  const [start, call] = blockWith('docs/operations.md', 'sh', 'curl -H').split('\n\n');
  const [, flags] = /kustard serve (.*) &/.exec(start.replace("'github.com/acme/*'", `${host.url}/*`));
  const { url } = await testSidecar(token, { args: flags.split(' ') });
  const script = call.replace('http://127.0.0.1:8086', url).replace('https://github.com/acme', host.url);
  expect(namesOf(JSON.parse((await shell(script, root, token)).stdout).objects)).toEqual(['pr-42-one']);
});

test.skipIf(!installed('helm'))("the chart prints the repo-server's values", async () => {
  const values = blockWith('docs/install.md', 'yaml', 'smallUploads');
  const root = testFolder({ 'kustard.yaml': values, charts: { link: join(PROJECT, 'charts') } });
  const [command] = /^helm template .*/m.exec(blockWith('docs/install.md', 'sh', 'helm template'));
  await shell(command, root);
  const [{ repoServer }] = objectsIn(readFileSync(join(root, 'kustard-for-argo-cd.yaml'), 'utf8'));
  expect(repoServer.extraContainers).toMatchObject([{ image: expect.stringContaining('registry.example/kustard') }]);
});
