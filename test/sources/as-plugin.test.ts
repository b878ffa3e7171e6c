import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { below, configMap, namesOf, silentServer, smallApp } from '../support/apps.js';
import { chartRepository, demoChart, ociRegistry } from '../support/chart-servers.js';
import { gitServer, repository } from '../support/git-server.js';
import { installed, processesWith, testFolder } from '../support/host.js';
import { failureOf, WAYS } from '../support/plugin-ways.js';
import { eventually } from '../support/sidecar.js';
import { fileServer } from '../support/web-server.js';

const HELM = { KUSTARD_ENABLE_HELM: 'true' };
const EXEC = { KUSTARD_ENABLE_ALPHA_PLUGINS: 'true', KUSTARD_ENABLE_EXEC: 'true' };
const hasHelm = installed('helm');

const using = (url: string) => ({ 'kustomization.yaml': `resources:\n- ${url}\n` });
const withLogin = (url: string, login: string) => url.replace('//', `//${login}@`);
const chartApp = (fields: string) => ({
  'kustomization.yaml': `helmCharts:\n- {name: demo, releaseName: r, ${fields}}\n`,
});

async function remoteBase(login?: string) {
  const root = testFolder();
  const repo = repository(join(root, 'platform'), below('base', smallApp('first')));
  const server = await gitServer(root, login);
  return { ...repo, root, server, url: `${server.url}/platform.git//base?ref=main` };
}

function functionApp(script: string) {
  const annotations = '{config.kubernetes.io/function: "exec: {path: ./run.sh}"}';
  return {
    ...smallApp('a', 'transformers: [function.yaml]\nsecretGenerator: [{name: s, literals: [pin=sesame]}]\n'),
    'function.yaml': `{apiVersion: a.example/v1, kind: F, metadata: {name: f, annotations: ${annotations}}}`,
    'run.sh': `#!/bin/sh\n${script}\n`,
  };
}

describe.each(WAYS)('under %s', (_, start) => {
  describe('git', () => {
    test('a base is cached, a moved branch is seen, and a damaged entry is fetched again', async () => {
      const cache = testFolder();
      const [plugin, base] = [await start({ KUSTARD_CACHE_DIR: cache }), await remoteBase()];
      const render = async () => [...namesOf(await plugin.generate(using(base.url))), base.server.packsSent()];
      expect([await render(), await render()]).toEqual([
        ['first', 1],
        ['first', 1],
      ]);
      base.commit({ 'base/map.yaml': configMap('second') });
      expect(await render()).toEqual(['second', 2]);
      const entries = readdirSync(cache, { recursive: true }).filter((name) => /[0-9a-f]{64}$/.test(name));
      for (const name of entries) writeFileSync(join(cache, name), 'damaged');
      expect(await render()).toEqual(['second', 3]);
      expect(plugin.leftovers()).toEqual([]);
    });

    test('a cache folder that cannot be written is done without', async () => {
      const plugin = await start({ KUSTARD_CACHE_DIR: join(testFolder({ file: '' }), 'file/cache') });
      expect(namesOf(await plugin.generate(using((await remoteBase()).url)))).toEqual(['first']);
    });

    test("Argo CD's credentials serve their own request and host, and no other", async () => {
      const [plugin, base, other] = [await start(), await remoteBase('bot:sesame'), await remoteBase('bot:sesame')];
      const programs = testFolder({ ask: '#!/bin/sh\ncase "$1" in User*) echo bot;; *) echo sesame;; esac\n' });
      const own = { ARGOCD_APP_SOURCE_REPO_URL: `${base.server.url}/app.git` };
      const env = { ...own, GIT_ASKPASS: join(programs, 'ask') };
      expect(namesOf(await plugin.generate(using(base.url), { env }))).toEqual(['first']);
      expect(await failureOf(plugin.generate(using(base.url), { env: own }))).toContain('provideGitCreds');
      expect(await failureOf(plugin.generate(using(other.url), { env }))).toContain('cannot fetch');
      expect(other.server.requests.filter(({ authorization }) => authorization)).toEqual([]);
    });

    test('a failure names the line and the URL, without its credentials', async () => {
      const [plugin, base, files] = [await start(), await remoteBase('bot:sesame'), await fileServer({})];
      const urls = [
        withLogin(base.url, 'bot:sesame').replace('main', 'absent'),
        withLogin(base.url, 'bot:sesame').replace('//base', '//absent'),
        withLogin(base.url, 'bot:wrong-sesame'),
        `${files.url}/absent.yaml?token=sesame`,
      ];
      for (const url of urls) {
        const message = await failureOf(plugin.generate(using(url)));
        expect(message).toMatch(/^kustomization.yaml:2: .*http:\/\/127\.0\.0\.1/);
        expect(message).not.toContain('sesame');
      }
      expect(await plugin.records()).not.toContain('sesame');
    });

    test('a server that hangs costs its timeout, and leaves nothing behind', async () => {
      const [plugin, git] = [await start(), await silentServer()];
      onTestFinished(git.close);
      const failure = failureOf(plugin.generate(using(`${git.url}//base?timeout=1`)));
      expect(namesOf(await plugin.generate(smallApp()))).toEqual(['one']);
      expect(await failure).toContain(`kustomization.yaml:2: cannot fetch ${git.url}: timed out`);
      await eventually(() => git.connections() === 0 && processesWith(git.url).length === 0);
      expect(plugin.leftovers()).toEqual([]);
    });

    test("neither a URL nor a base's links lead to the sidecar's files", async () => {
      const [plugin, base] = [await start({ KUSTARD_LOAD_RESTRICTOR: 'LoadRestrictionsNone' }), await remoteBase()];
      expect(await failureOf(plugin.generate(using(`file://${base.folder}//base`)))).toContain('does not read file://');
      const outside = join(testFolder({ 'own.yaml': configMap('own') }), 'own.yaml');
      base.commit({ 'base/link': { link: outside }, 'base/kustomization.yaml': 'resources: [link]\n' });
      expect(await failureOf(plugin.generate(using(base.url)))).toContain('outside the repository');
    });
  });

  describe.skipIf(!hasHelm)('Helm', () => {
    test("a chart gets the cluster's versions, unless parameters name others", async () => {
      const plugin = await start(HELM);
      const files = { ...chartApp('valuesInline: {color: red}'), ...demoChart('charts/demo') };
      const env = { KUBE_VERSION: '1.29.1', KUBE_API_VERSIONS: 'v1,example.com/v1' };
      const [{ data }] = await plugin.generate(files, { env });
      expect(data).toMatchObject({ kube: 'v1.29.1', widgets: 'true', values: expect.stringContaining('red') });
      const parameters = [
        { name: 'kubeVersion', string: '1.31.0' },
        { name: 'apiVersions', array: ['other.example/v1'] },
      ];
      expect((await plugin.generate(files, { env, parameters }))[0].data).toMatchObject({
        kube: 'v1.31.0',
        widgets: 'false',
      });
      expect(plugin.leftovers()).toEqual([]);
    });

    test('charts come from HTTP and OCI, and then from the cache', async () => {
      const [web, registry] = [await chartRepository(['1.0.0']), await ociRegistry('1.0.0')];
      const plugin = await start({ ...HELM, ...registry.processEnv });
      for (const [server, repo] of [
        [web, web.url],
        [registry, registry.repo],
      ]) {
        const app = chartApp(`repo: "${repo}", version: 1.0.0`);
        expect(namesOf(await plugin.generate(app))).toEqual(['r']);
        server.requests.length = 0;
        expect(namesOf(await plugin.generate(app))).toEqual(['r']);
        expect(server.requests).toEqual([]);
      }
    });

    test('a private chart is not kept for others, and its password is not shown', async () => {
      const [plugin, web] = [await start(HELM), await chartRepository(['1.0.0'], 'bot:sesame')];
      const from = (repo: string) => plugin.generate(chartApp(`repo: "${repo}", version: 1.0.0`));
      expect(namesOf(await from(withLogin(web.url, 'bot:sesame')))).toEqual(['r']);
      for (const repo of [web.url, withLogin(web.url, 'bot:wrong-sesame'), `bot:sesame@${web.host}`]) {
        expect(await failureOf(from(repo))).not.toContain('sesame');
      }
      const misplaced = { 'kustomization.yaml': `helmCharts:\n- name: oci://bot:sesame@${web.host}/demo\n` };
      expect(await failureOf(plugin.generate(misplaced))).toContain('cannot be a URL');
      expect(await plugin.records()).not.toContain('sesame');
    });

    test('no chart, link or values file lies outside the repository', async () => {
      const plugin = await start({ ...HELM, KUSTARD_LOAD_RESTRICTOR: 'LoadRestrictionsNone' });
      const own = testFolder({ ...demoChart('demo'), 'values.yaml': 'color: own\n' });
      const values = join(own, 'values.yaml');
      for (const files of [
        { 'kustomization.yaml': `helmGlobals: {chartHome: ${own}}\nhelmCharts: [{name: demo}]\n` },
        { ...chartApp(`valuesFile: ${values}`), ...demoChart('charts/demo') },
        { ...chartApp(`additionalValuesFiles: [${'../'.repeat(9)}${values}]`), ...demoChart('charts/demo') },
        { ...chartApp('debug: false'), ...demoChart('charts/demo', '1.0.0', { extra: { link: values } }) },
      ]) {
        expect(await failureOf(plugin.generate(files))).toMatch(/(outside|leaves) the repository/);
      }
    });

    test("helm's errors say what is wrong without the values", async () => {
      const plugin = await start(HELM);
      const template = (text: string) => ({ 'templates/more.yaml': text });
      const inline = 'valuesInline: {password: sesame, passwordKey: password, url: "db://open-sesame"}';
      for (const [fields, more, told] of [
        [inline, { 'values.schema.json': '{"properties": {"password": {"pattern": "^x$"}}}' }, 'password'],
        [inline, template('{{ fail (print "weak password " .Values.password " at " .Values.url) }}'), 'weak password'],
        [inline, template('{{ range .Values.password }}{{ end }}'), "can't iterate"],
        [inline, template('kind: Secret\nstringData: {a: *sesame2}'), 'unknown anchor'],
        ['valuesFile: charts/demo/v', { v: 'password: {{sesame}}' }, 'valuesFile'],
        ['additionalValuesFiles: [charts/demo/v]', { v: 'password: !!int sesame' }, 'entry 1 of additionalValuesFiles'],
      ]) {
        const message = await failureOf(
          plugin.generate({ ...chartApp(fields), ...demoChart('charts/demo', '1.0.0', more) }),
        );
        expect(message).toContain(told);
        expect(message).not.toContain('sesame');
      }
      expect(await plugin.records()).not.toContain('sesame');
    });

    test('a chart repository that hangs costs exec-timeout', async () => {
      const [plugin, web] = [await start({ ...HELM, KUSTARD_EXEC_TIMEOUT: '1' }), await silentServer()];
      onTestFinished(web.close);
      const message = await failureOf(plugin.generate(chartApp(`repo: "${web.url}"`)));
      expect(message).toMatch(/^kustomization.yaml:2: cannot pull the chart demo from http.*took too long/);
      await eventually(() => web.connections() === 0);
      expect(plugin.leftovers()).toEqual([]);
    });
  });

  describe('functions', () => {
    test('are refused unless the operator enables them', async () => {
      const plugin = await start();
      expect(await failureOf(plugin.generate(functionApp('cat')))).toContain('KUSTARD_ENABLE_EXEC');
    });

    test("transform objects, and fail without showing a Secret's values", async () => {
      const plugin = await start(EXEC);
      const [map] = await plugin.generate(functionApp('sed "s/key: v/key: $ARGOCD_ENV_X/"'), {
        env: { ARGOCD_ENV_X: 'x' },
      });
      expect(map.data).toEqual({ key: 'x' });
      const message = await failureOf(plugin.generate(functionApp('grep pin: >&2; echo not sesame >&2; exit 3')));
      expect(message).toMatch(/exit status 3[^*]*pin: \*\*\*[^*]*not \*\*\*/);
      expect(await plugin.records()).not.toMatch(/sesame|c2VzYW1l/);
      expect(plugin.leftovers()).toEqual([]);
    });

    test.each([
      ['exec-timeout', { KUSTARD_EXEC_TIMEOUT: '1' }, 'tail -f MARK & wait'],
      ['max-output-size', { KUSTARD_MAX_OUTPUT_SIZE: '1Mi' }, 'yes MARK'],
    ])('are stopped at %s, with their children', async (limit, operator, script) => {
      const [plugin, mark] = [await start({ ...EXEC, ...operator }), join(testFolder({ mark: '' }), 'mark')];
      expect(await failureOf(plugin.generate(functionApp(script.replace('MARK', mark))))).toContain(limit);
      await eventually(() => processesWith(mark).length === 0);
      expect(plugin.leftovers()).toEqual([]);
    });
  });
});
