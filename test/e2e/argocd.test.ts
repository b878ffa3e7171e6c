import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { asParameters, namesOf, silentServer, smallApp } from '../support/apps.js';
import { gitServer, repository } from '../support/git-server.js';
import { installed, testFolder } from '../support/host.js';
import { ARGOCD_BIN, SMALL_UPLOADS, startRepoServer, startStockServer } from '../support/repo-server.js';
import { eventually, startSidecar } from '../support/sidecar.js';
import { FILES, NATIVE_OPTIONS } from './repository.js';

if (!ARGOCD_BIN) console.warn('ARGOCD_BIN is not set: the tests with a real repo-server are skipped');

describe.skipIf(!ARGOCD_BIN || !installed('kustomize'))('a real repo-server', () => {
  let [home, repoURL, argo] = [];
  const generate = (path, rest = {}) => argo.generate({ repoURL, path, ...rest });
  const named = (path, more = {}) => generate(path, { plugin: { name: 'kustard', ...more } });

  beforeAll(async () => {
    home = mkdtempSync(join(tmpdir(), 'kustard-test-'));
    repository(join(home, 'repo'), FILES);
    repoURL = `file://${home}/repo`;
    argo = await startRepoServer(join(home, 'plugins'));
  });
  afterAll(async () => {
    await argo?.stop();
    rmSync(home, { recursive: true, force: true });
  });

  const serve = (env = {}) => startSidecar(env, { home });
  /** As the chart runs it: with `marked`, discovery has a server of its own. */
  async function stock(env = {}) {
    const plugins =
      env.KUSTARD_DISCOVERY === 'marked'
        ? [{ name: 'kustard', discover: false }, { name: 'kustard-discovery' }]
        : [{ name: 'kustard' }];
    const servers = await Promise.all(plugins.map((it) => startStockServer(join(home, 'plugins'), { env, ...it })));
    return { stop: () => Promise.all(servers.map((server) => server.stop())) };
  }
  function running(start, env) {
    const plugin = {};
    beforeAll(async () => {
      Object.assign(plugin, await start(env));
    });
    afterAll(() => plugin.stop());
    return plugin;
  }

  describe.each([
    ['kustard serve', serve, 'marked'],
    ['argocd-cmp-server', stock, 'requested'],
  ])('with %s', (_, start, defaultMode) => {
    describe('and a named plugin', () => {
      running(start);

      test('gives the objects that native kustomize gives', async () => {
        const [ours, native] = [await named('shop'), await generate('shop')];
        expect([ours.sourceType, native.sourceType]).toEqual(['Plugin', 'Kustomize']);
        expect(ours.objects).toEqual(native.objects);
      });

      test('follows symlinks and long names', async () => {
        expect((await named('linked')).objects).toEqual((await generate('linked')).objects);
      });

      test('keeps the meaning of awkward values', async () => {
        const { objects, manifests } = await named('values');
        expect(objects[0].data).toEqual({ SAMPLE: 'Sample var', ANSWER: 'yes', MODE: '0755' });
        expect(objects[1].spec).toMatchObject({ text: 'on', date: '2024-01-02', exponent: '1e3', html: '<é&😀>' });
        expect(manifests[1]).toContain('"big":9007199254740993');
      });

      test.each(Object.entries(NATIVE_OPTIONS))(
        'takes parameters that equal native options: %s',
        async (_, options) => {
          const native = await generate('shop', { kustomize: options });
          expect(native.objects).not.toEqual((await generate('shop')).objects);
          expect((await named('shop', { parameters: asParameters(options) })).objects).toEqual(native.objects);
        },
      );

      test("substitutes the Application's variables", async () => {
        const more = { env: [{ name: 'COLOUR', value: 'blue' }], parameters: [{ name: 'substitute', string: 'true' }] };
        expect((await named('variables', more)).objects[0].data.key).toBe('production/blue');
      });

      test("announces parameters with the app's values", async () => {
        const announced = await argo.announcements({ repoURL, path: 'shop', plugin: { name: 'kustard' } });
        const byName = Object.fromEntries(announced.map((parameter) => [parameter.name, parameter]));
        expect(announced.every(({ title, tooltip }) => title && tooltip)).toBe(true);
        expect(byName).toMatchObject({
          'name-tracking': { string: 'generated' },
          namePrefix: { string: 'old-' },
          images: { collectionType: 'array', array: ['redis=mirror/redis:6'] },
          commonLabels: { collectionType: 'map', map: { team: 'a' } },
        });
      });

      test("shows an error's place and cause, and no path of the sidecar", async () => {
        const { message } = await named('broken').catch((error) => error);
        expect(message).toMatch(/broken\/kustomization\.yaml:3: .*mpa\.yaml/);
        expect(message).not.toMatch(/_cmp_server|\n\s+at /);
      });

      test('refuses to return no objects', async () => {
        await expect(named('empty')).rejects.toThrow('allow-empty');
      });
    });

    describe('and small uploads', () => {
      running(start, { KUSTARD_DISCOVERY: 'off' });
      let small: typeof argo;
      beforeAll(async () => {
        small = await startRepoServer(join(home, 'plugins'), SMALL_UPLOADS);
      });
      afterAll(() => small.stop());
      const cut = (generatePaths, parameters = []) =>
        small.generate({ repoURL, path: 'team/overlay', generatePaths, plugin: { name: 'kustard', parameters } });

      test("gives native kustomize's objects from a cut upload", async () => {
        expect((await cut('.;../base')).objects).toEqual((await generate('team/overlay')).objects);
      });

      test('names the annotation when a base or a component was cut off', async () => {
        await expect(cut('.')).rejects.toThrow(/team\/base .*manifest-generate-paths/s);
        const optional = asParameters({ components: ['../../extra'], ignoreMissingComponents: true });
        await expect(cut('.;../base', optional)).rejects.toThrow(/extra .*manifest-generate-paths/s);
      });

      test("renders a folder without a kustomization as Argo CD's own directory", async () => {
        expect((await named('directory')).objects).toEqual((await generate('directory')).objects);
      });
    });

    test("a private base is fetched with the app's credentials, and never for an app without them", async () => {
      const root = testFolder({ 'bin/argocd': `#!/bin/sh\nexec "${ARGOCD_BIN}" "$@"\n` });
      const { url } = await gitServer(root, 'team:password');
      const { first } = repository(join(root, 'base'), smallApp('private'));
      const app = { 'kustomization.yaml': `resources:\n- ${url}/base.git?ref=${first}\n` };
      repository(join(root, 'app'), app);
      repository(join(root, 'stranger'), app);
      const server = await start({ KUSTARD_GIT_CREDENTIALS: 'true', PATH: `${root}/bin:${process.env.PATH}` });
      onTestFinished(() => server.stop());
      const source = { path: '.', plugin: { name: 'kustard' } };
      const login = { username: 'team', password: 'password' };
      const { objects } = await argo.generate({ ...source, repoURL: `${url}/app.git`, login });
      expect(namesOf(objects)).toEqual(['private']);
      const stranger = argo.generate({ ...source, repoURL: `file://${root}/stranger` });
      await expect(stranger).rejects.toThrow(/kustomization\.yaml:2: .*base\.git/);
    });

    const MODES = {
      marked: { marked: 'Plugin', plain: 'Kustomize', requested: 'error' },
      requested: { marked: 'Plugin', plain: 'Kustomize', requested: 'Plugin' },
      all: { marked: 'Plugin', plain: 'Plugin', requested: 'Plugin' },
      off: { marked: 'Kustomize', plain: 'Kustomize', requested: 'error' },
    };

    describe.each([...Object.keys(MODES), 'auto'])('and discovery %s', (mode) => {
      running(start, mode === 'auto' ? {} : { KUSTARD_DISCOVERY: mode });
      const outcome = (call) =>
        call.then(
          ({ sourceType }) => sourceType,
          (error) => (/could not find .*plugin/.test(error.message) ? 'error' : error.message),
        );

      test('claims only the apps that the mode names', async () => {
        expect({
          marked: await outcome(generate('marked')),
          plain: await outcome(generate('plain')),
          requested: await outcome(generate('plain', { plugin: {} })),
          markedAndRequested: await outcome(generate('marked', { plugin: {} })),
          directory: await outcome(generate('directory')),
          native: await outcome(generate('marked', { kustomize: { namePrefix: 'a-' } })),
          named: await outcome(named('plain')),
        }).toEqual({
          ...MODES[mode === 'auto' ? defaultMode : mode],
          markedAndRequested: mode === 'off' ? 'error' : 'Plugin',
          directory: 'Directory',
          native: 'Kustomize',
          named: 'Plugin',
        });
      });
    });
  });

  describe('with the limits of kustard serve', () => {
    const sidecar = running(serve, { KUSTARD_MAX_ARCHIVE_SIZE: '8Mi', KUSTARD_MAX_UNPACKED_SIZE: '12Mi' });
    function inOwnRepository(name, files, deadlineMs) {
      repository(join(home, name), files);
      return argo.generate({ repoURL: `file://${home}/${name}`, path: '.', plugin: { name: 'kustard' } }, deadlineMs);
    }

    test.each([
      ['a named plugin', 'plain', { plugin: { name: 'kustard' } }, ['generate']],
      ['an unnamed plugin', 'marked', { plugin: {} }, ['match', 'generate']],
      ['a marked app', 'marked', {}, ['match', 'match', 'generate']],
      ['a native app', 'plain', {}, ['match']],
    ])('%s costs the uploads that the manual says', async (_, path, rest, methods) => {
      const before = sidecar.lines.length;
      await generate(path, rest);
      await eventually(() => sidecar.lines.length >= before + methods.length);
      const revision = expect.stringMatching(/^\w{40}$/);
      expect(sidecar.log().slice(before)).toMatchObject(methods.map((method) => ({ method, app: 'shop', revision })));
    });

    test('an archive of many batches arrives whole', async () => {
      const { objects } = await inOwnRepository('large', { bulk: randomBytes(3e6), ...smallApp('large') });
      expect(namesOf(objects)).toEqual(['large']);
    });

    test('a refusal in the middle of an upload keeps its text', async () => {
      await expect(inOwnRepository('packed', { bulk: randomBytes(5e6) })).rejects.toThrow('max-archive-size');
      const unpacked = { a: Buffer.alloc(13e6), bulk: randomBytes(3e6) };
      await expect(inOwnRepository('unpacked', unpacked)).rejects.toThrow('max-unpacked-size');
    });

    test('at the deadline the caller hears why, and git is stopped', async () => {
      const git = await silentServer();
      await expect(inOwnRepository('hanging', git.app, 4000)).rejects.toThrow("the caller's deadline passed");
      await eventually(() => git.connections() === 0);
      git.close();
    });
  });
});
