import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { below } from '../support/apps.js';
import { BIN, commitAll, git, kustard, objectsIn, PROJECT } from '../support/cli.js';
import { containerOf } from '../support/engine.js';
import { repository } from '../support/git-server.js';
import { testFolder, writeTree } from '../support/host.js';
import { failureOf, WAYS } from '../support/plugin-ways.js';
import { ARGOCD_BIN, startRepoServer, startStockServer } from '../support/repo-server.js';
import { testSidecar } from '../support/sidecar.js';
import { ageKey, DATA_ONLY, encrypt, hasSops, KEY, ksops, secret } from '../support/sops.js';

if (!ARGOCD_BIN) console.warn('ARGOCD_BIN is not set: the SOPS tests with a real repo-server are skipped');

const [SECOND, BLOG] = [ageKey(), ageKey()];
const KEYS = { 'shop/a.agekey': KEY.identity, 'shop/b.agekey': SECOND.identity, 'blog/a.agekey': BLOG.identity };
const CLEAR = [{ a: 'hunter2' }, { b: 'hunter2' }, { c: 'hunter2' }, { D: 'hunter2', raw: 'AP8=' }];
const REFUSED = `the project blog has no key that opens a.yaml, which is encrypted for ${KEY.recipient}`;
const contentsOf = (objects) => objects.map(({ data, stringData }) => ({ ...data, ...stringData }));

/** YAML with two documents, JSON, an env file in two key groups, and a binary file. */
async function app() {
  const config = `creation_rules: [{key_groups: [{age: [${KEY.recipient}]}, {age: [${SECOND.recipient}]}]}]`;
  const json = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'c' }, stringData: { c: 'hunter2' } };
  return {
    ...ksops('files: [a.yaml, c.json]\nsecretFrom:\n- {metadata: {name: d}, envs: [d.env], binaryFiles: [raw]}'),
    'a.yaml': await encrypt('a.yaml', `${secret('a', '{a: hunter2}')}---\n${secret('b', '{b: hunter2}')}`, DATA_ONLY),
    'c.json': await encrypt('c.json', JSON.stringify(json), DATA_ONLY),
    'd.env': await encrypt('d.env', 'D=hunter2\n', [], { config }),
    raw: await encrypt('raw', Uint8Array.of(0, 255)),
  };
}

describe.skipIf(!hasSops)('SOPS files', () => {
  test.each(WAYS)(
    'under %s open for their own project alone, with the keys that it has now',
    async (_, start) => {
      const [files, keys] = [await app(), testFolder(KEYS)];
      const plugin = await start({ KUSTARD_SOPS_KEYS: keys, SOPS_AGE_KEY: KEY.identity });
      const as = (project) => plugin.generate(files, { env: { ARGOCD_APP_PROJECT_NAME: project } });
      expect(await failureOf(as('blog'))).toContain(`generator.yaml:5: ${REFUSED}`);
      expect(contentsOf(await as('shop'))).toEqual(CLEAR);
      expect(await failureOf(as('blog'))).toContain(REFUSED);
      expect(await failureOf(plugin.generate(files, { env: {} }))).toContain('names no Argo CD project');
      rmSync(join(keys, 'shop/a.agekey'));
      expect(await failureOf(as('shop'))).toContain('the project shop has no key');
      writeTree(keys, { 'shop/new.agekey': KEY.identity });
      expect(contentsOf(await as('shop'))).toEqual(CLEAR);
      expect(await plugin.records()).not.toMatch(/hunter2|AGE-SECRET/);
      expect(plugin.leftovers()).toEqual([]);
    },
    60_000,
  );

  test('are decrypted by build, and by no command that reviews', async () => {
    const root = testFolder(await app());
    commitAll(root);
    const built = kustard(['build', '.'], root, { SOPS_AGE_KEY: `${KEY.identity}${SECOND.identity}` });
    expect(contentsOf(objectsIn(built.stdout))).toEqual(CLEAR);
    expect(kustard(['build', '.'], root, { HOME: root })).toMatchObject({ status: 1, stdout: '' });

    writeTree(root, { raw: await encrypt('raw', 'other') });
    const spy = testFolder({ sops: '#!/bin/sh\ntouch "$0.ran"\nexit 1\n' });
    const review = (...args) => kustard(args, root, { KUSTARD_SOPS_COMMAND: `${spy}/sops` });
    const [diff, explain, check] = [
      review('diff', '--from', 'HEAD', '.'),
      review('explain', '.', 'Secret/a'),
      review('check', '.'),
    ];
    expect(diff.stdout).toContain('raw');
    expect(explain.stdout).toContain('a.yaml:');
    expect([explain.status, check.status]).toEqual([0, 0]);
    for (const { stdout, stderr } of [diff, explain]) expect(stdout + stderr).toContain('stand-ins');
    expect(readdirSync(spy)).toEqual(['sops']);
  }, 60_000);

  test("are opened by build --apps with the keys of each Application's own project", async () => {
    const source = { repoURL: 'https://git.example.com/shop.git', path: 'app' };
    const application = (project) =>
      JSON.stringify({
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Application',
        metadata: { name: project },
        spec: { project, source },
      });
    const root = testFolder({
      ...below('app', await app()),
      'argocd/shop.yaml': application('shop'),
      'argocd/blog.yaml': application('blog'),
    });
    commitAll(root);
    git(root, 'remote', 'add', 'origin', source.repoURL);
    const build = (name) =>
      kustard(['build', '--apps', 'argocd', '--app', name, '--sops-keys', testFolder(KEYS)], root);
    expect(contentsOf(objectsIn(build('shop').stdout))).toEqual(CLEAR);
    expect(build('blog')).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('blog has no key') });
  }, 60_000);

  test("go from a new key to a Secret by the manual's steps", () => {
    const [home, bin] = [testFolder(), testFolder({ kustard: { link: BIN } })];
    cpSync(join(PROJECT, 'examples/secrets'), join(home, 'app'), { recursive: true });
    const blocks = readFileSync(join(PROJECT, 'docs/secrets.md'), 'utf8').matchAll(/^```sh\n(?!kubectl)(.*?)^```/gms);
    const script = Array.from(blocks, ([, lines]) => lines).join('');
    const options = { cwd: join(home, 'app'), env: { HOME: home, PATH: `${bin}:${process.env.PATH}` }, stdio: 'pipe' };
    const [database, web] = objectsIn(execFileSync('sh', ['-ec', script], options).toString());
    expect(database.stringData).toEqual({ PASSWORD: 'correct-horse' });
    expect(containerOf(web).envFrom).toEqual([{ secretRef: { name: database.metadata.name } }]);
  }, 30_000);

  test.skipIf(!ARGOCD_BIN).each(['serve', 'the stock server', "kustomize's place"])(
    'through a repo-server, with %s, open for their own project alone',
    async (way) => {
      const env = { KUSTARD_SOPS_KEYS: testFolder(KEYS) };
      const socketDir = testFolder();
      if (way === 'serve') await testSidecar({ ...env, ARGOCD_PLUGINSOCKFILEPATH: socketDir });
      if (way === 'the stock server') onTestFinished((await startStockServer(socketDir, { env })).stop);
      const inPlace = way === "kustomize's place";
      const server = await startRepoServer(socketDir, inPlace ? env : {});
      onTestFinished(server.stop);
      const root = testFolder();
      repository(join(root, 'apps'), below('app', await app()));
      const repoURL = `file://${root}/apps`;
      const source = {
        repoURL,
        path: 'app',
        ...(inPlace ? { kustomize: { version: 'kustard' } } : { plugin: { name: 'kustard' } }),
      };
      const as = async (project) => (await server.generate({ ...source, project })).objects;
      expect(await failureOf(as('blog'))).toContain('the project blog has no key');
      expect(contentsOf(await as('shop'))).toEqual(CLEAR);
      expect(await failureOf(as('blog'))).toContain('the project blog has no key');
      expect(server.log()).not.toContain('hunter2');
    },
    120_000,
  );
});
