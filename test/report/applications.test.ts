import { describe, expect, test } from 'vitest';
import { readJqPath } from '../../src/report/applications/jq-path.js';
import { fromValue } from '../../src/yaml/json.js';
import { configMap, DEPLOYMENT, kustard } from '../support/cli.js';
import { installed, refusal } from '../support/host.js';
import { application, changed, diffIn, REPO_URL, review, under } from './support.js';

const APP = { 'kustomization.yaml': 'resources: [web.yaml]\n', 'web.yaml': DEPLOYMENT };
const SCALED = DEPLOYMENT.replace('replicas: 1', 'replicas: 2');
const FILES = {
  'argocd/a.json': application('a'),
  'argocd/b.json': application('b'),
  ...under('a', APP),
  ...under('b', APP),
};
const BY_APP = { paths: ['argocd'], apps: {} };
const appsOf = async (files, changes, options = {}) =>
  (await review(files, changes, { ...BY_APP, ...options })).json().applications;
const set = (generator) =>
  JSON.stringify({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'ApplicationSet',
    metadata: { name: 'all' },
    spec: { generators: [generator], template: JSON.parse(application('{{path.basename}}', { path: '{{path}}' })) },
  });
const BY_FOLDER = set({ git: { repoURL: REPO_URL, revision: 'HEAD', directories: [{ path: 'apps/*' }] } });

test('only the Applications that a change reaches are told', async () => {
  const result = await review(FILES, { 'a/web.yaml': SCALED }, BY_APP);
  expect(result.json()).toMatchObject({
    summary: { unaffected: 1 },
    applications: [{ name: 'a', objects: [{ fields: [{ place: 'a/web.yaml:6' }] }] }],
  });
  expect(await appsOf(FILES, { 'a/web.yaml': SCALED }, { affected: false })).toMatchObject([
    { status: 'different' },
    { status: 'equal' },
  ]);
});

test("a change to the Application's own options shows there and in its objects", async () => {
  const [app] = await appsOf(FILES, { 'argocd/a.json': application('a', { kustomize: { images: ['nginx:2'] } }) });
  expect(app.objects).toMatchObject([{ kind: 'Application' }, { kind: 'Deployment', fields: [{ after: 'nginx:2' }] }]);
});

test.each([
  [{}, false],
  [{ finalizers: ['resources-finalizer.argocd.argoproj.io'] }, true],
])('a removed Application takes its objects only with a finalizer: %j', async (metadata, pruned) => {
  const [app] = await appsOf(
    { ...FILES, 'argocd/a.json': application('a', {}, {}, metadata) },
    { 'argocd/a.json': null },
  );
  expect(app).toMatchObject({
    change: 'removed',
    objects: [
      { kind: 'Application', pruned: false },
      { kind: 'Deployment', pruned },
    ],
  });
});

test('a folder that comes or goes changes what a set generates', async () => {
  const files = { 'argocd/set.json': BY_FOLDER, ...under('apps/old', APP), ...under('apps/same', APP) };
  expect(await appsOf(files, { 'apps/old': null, ...under('apps/new', APP) })).toMatchObject([
    { name: 'new', change: 'added' },
    { name: 'old', change: 'removed', objects: [{ pruned: true }, { pruned: true }] },
  ]);
});

test.each([
  [
    { 'argocd/set.json': BY_FOLDER, ...under('apps/a', APP) },
    { 'argocd/set.json': set({ matrix: { generators: [] } }) },
    'ApplicationSet all',
  ],
  [FILES, { 'argocd/a.json': `${application('a').slice(0, -1)}` }, 'argocd/a.json'],
  [
    {
      ...under('a', APP),
      'argocd/root.json': application('root'),
      'root/a.json': application('a'),
      'root/kustomization.yaml': 'resources: [a.json]',
    },
    { 'root/kustomization.yaml': 'resources: [b.json]' },
    'root',
  ],
])(
  'a definition that breaks is told, and its Applications are not called removed: %#',
  async (files, changes, name) => {
    expect(await appsOf(files, changes)).toMatchObject([{ name, build: 'newly-broken' }]);
  },
);

test('an Application that cannot be rendered offline is told when its spec changes', async () => {
  const far = (targetRevision) => application('far', { repoURL: 'https://git.example/other.git', targetRevision });
  const options = { operator: { remotes: false } };
  expect(await appsOf({ ...FILES, 'argocd/far.json': far('v1') }, { 'README.md': '' }, options)).toEqual([]);
  expect(
    await appsOf({ ...FILES, 'argocd/far.json': far('v1') }, { 'argocd/far.json': far('v2') }, options),
  ).toMatchObject([
    {
      name: 'far',
      status: 'different',
      skipped: expect.stringContaining('other.git'),
      objects: [{ fields: [{ after: 'v2' }] }],
    },
  ]);
});

describe('what does not render here', () => {
  const CHART = { repoURL: 'https://charts.example', chart: 'c', helm: { valueFiles: ['$own/values/far.yaml'] } };
  const sources = [CHART, { repoURL: REPO_URL, ref: 'own' }, { repoURL: REPO_URL, path: 'extra' }];
  const fleet = (namespace) =>
    JSON.stringify({
      ...JSON.parse(set({})),
      spec: {
        generators: [{ clusters: {} }],
        template: JSON.parse(application('{{name}}', { path: 'fleet/{{name}}' }, { destination: { namespace } })),
      },
    });
  const files = {
    'argocd/far.json': application('far', {}, { sources }),
    'argocd/fork.json': application('fork', { repoURL: 'https://git.example/upstream/fleet.git' }),
    'argocd/set.json': fleet('one'),
    'values/far.yaml': 'a: 1',
    'fleet/berlin/kustomization.yaml': 'resources: [../../a]',
    ...under('a', APP),
    ...under('extra', APP),
    ...under('fork', APP),
  };
  const run = (changes) => review(files, changes, { ...BY_APP, operator: { remotes: false } });

  test.each([
    [{ 'values/far.yaml': 'a: 2' }, { name: 'far', status: 'skipped' }],
    [{ 'extra/web.yaml': SCALED }, { name: 'far', status: 'skipped' }],
    [{ 'fork/web.yaml': SCALED }, { name: 'fork', skipped: expect.stringContaining('--repo') }],
    [{ 'a/web.yaml': SCALED }, { name: 'ApplicationSet all', skipped: expect.stringContaining('--clusters') }],
    [{ 'fleet/new/web.yaml': SCALED }, { name: 'ApplicationSet all', status: 'skipped' }],
    [{ 'argocd/set.json': fleet('two') }, { name: 'ApplicationSet all', objects: [{ fields: [{ after: 'two' }] }] }],
    [{ 'argocd/set.json': null }, { name: 'ApplicationSet all', change: 'removed' }],
  ])('is told when the change gets to a path that it names: %#', async (changes, told) => {
    const result = await run(changes);
    expect(result.json().applications).toMatchObject([told]);
    expect(result.exitCode).toBe(1);
  });

  test('is only counted otherwise', async () => {
    const result = await run({ 'README.md': '', 'other/a.yaml': '' });
    expect(result.json()).toMatchObject({ applications: [], notes: [expect.stringContaining('3 other apps')] });
    expect(result.exitCode).toBe(0);
  });
});

test('a fault in an app that could not be built here before is new', async () => {
  const chart = 'helmCharts: [{name: a}]\n';
  const result = await review({ 'kustomization.yaml': chart }, { 'kustomization.yaml': `${chart}namespce: a` });
  expect(result.json().kustomizations).toMatchObject([{ build: 'newly-broken' }]);
});

test('an app that was broken and is removed is not called mended', async () => {
  const files = { ...FILES, 'a/kustomization.yaml': 'resources: [gone]' };
  expect((await review(files, { a: null })).json().summary).toMatchObject({ mended: 0, different: 1 });
});

test('a new destination prunes the objects that name no namespace', async () => {
  const moved = application('a', {}, { destination: { namespace: 'new' } });
  const [app] = await appsOf(FILES, { 'argocd/a.json': moved });
  expect(app.objects).toMatchObject([
    { kind: 'Application' },
    { namespace: 'new', change: 'added' },
    { namespace: 'a', pruned: true },
  ]);
});

test('a symlink to a file of Applications counts', async () => {
  const files = { ...FILES, 'argocd/a.json': { link: '../a.json' }, 'a.json': application('a') };
  expect(await appsOf(files, { 'a/web.yaml': SCALED })).toMatchObject([{ name: 'a' }]);
});

describe("a secret in an Application's spec stays hidden", () => {
  const secret = (value) => `{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {p: '${value}'}}`;
  const plugin = (value) => ({
    plugin: { name: 'kustard', env: [{ name: 'P', value }], parameters: [{ name: 'substitute', string: 'true' }] },
  });
  const SOURCES = {
    'a patch': (value) => ({ kustomize: { patches: [{ patch: secret(value) }] } }),
    'a URL': (value) => ({ repoURL: REPO_URL.replace('//', `//me:${value}@`) }),
    'a variable': plugin,
  };
  describe.each(['argocd', 'root'])('of a file in %s', (folder) => {
    test.each(Object.entries(SOURCES))('in %s', async (_, source) => {
      const at = (value) => ({ [`${folder}/s.json`]: application('s', source(value)) });
      const files = {
        'argocd/root.json': application('root'),
        'root/c.yaml': configMap('c'),
        's/kustomization.yaml': 'resources: [s.yaml]',
        's/s.yaml': secret(`$\{P}`),
        ...at('hunter2-old'),
      };
      const text = (await review(files, at('hunter2-new'), BY_APP)).text();
      expect(text).toMatch(/Application\/s\n.*\n- +\(hidden\)/);
      expect(text).not.toContain('hunter2');
    });
  });

  test.skipIf(!installed('helm'))("in a chart's values, and wherever the chart prints it", async () => {
    const at = (password) => ({ 'argocd/s.json': application('s', { helm: { valuesObject: { password } } }) });
    const files = {
      's/Chart.yaml': 'apiVersion: v2\nname: s\nversion: 1.0.0\n',
      's/templates/a.yaml': `${secret('{{.Values.password}}')}\n---\n${configMap('c', "data: {url: 'db://{{.Values.password}}@db'}")}`,
      ...at('hunter2-old'),
    };
    const text = (await review(files, at('hunter2-new'), BY_APP)).text();
    expect(text).toContain('3 objects changed');
    expect(text).not.toContain('hunter2');
  });
});

test.each([
  ['a', false],
  ['other', true],
])('an object that moves from the destination to the namespace %s', async (namespace, pruned) => {
  const [app] = await appsOf(FILES, { 'a/kustomization.yaml': `${APP['kustomization.yaml']}namespace: ${namespace}` });
  expect(app.objects).toMatchObject([{ change: 'added' }, { change: 'removed', pruned }]);
});

test('--app and --exclude choose among them', async () => {
  const both = { 'a/web.yaml': SCALED, 'b/web.yaml': SCALED };
  expect(await appsOf(FILES, both, { apps: { names: ['b'] } })).toMatchObject([{ name: 'b' }]);
  expect(await appsOf(FILES, both, { exclude: ['b*'] })).toMatchObject([{ name: 'a' }]);
  expect(await refusal(appsOf(FILES, both, { apps: { names: ['c'] } }))).toContain('no Application is named c');
});

test('without a revision, it shows what kustard would change', async () => {
  const files = {
    ...FILES,
    'a/kustomization.yaml': 'configMapGenerator: [{name: a, envs: [a.env]}]\n',
    'a/a.env': 'A="b"\n',
  };
  expect((await diffIn(changed(files), BY_APP)).json().applications).toMatchObject([
    { objects: [{ fixes: ['env-files'] }] },
    { status: 'equal' },
  ]);
});

test('--name-only prints the names that a change reaches', () => {
  const root = changed(FILES, { 'b/web.yaml': SCALED });
  for (const scope of ['--apps=argocd', '--recursive'])
    expect(kustard(['diff', scope, '--from=main...', '--name-only'], root)).toEqual({
      status: 1,
      stdout: 'b\n',
      stderr: '',
    });
});

test("explain follows an Application's options", () => {
  const root = changed({ ...FILES, 'argocd/a.json': application('a', { kustomize: { images: ['nginx:2'] } }) });
  const field = ['Deployment/web', 'spec.template.spec.containers[0].image'];
  expect(kustard(['explain', '--apps=argocd', '--app=a', ...field], root).stdout).toMatch(
    /^2\. images {2}argocd\/a\.json:1\n.*\n\+ +nginx:2$/m,
  );
  expect(kustard(['explain', '--apps=argocd', ...field], root).stderr).toContain('Name one with --app: a, b.');
});

describe('ignoreDifferences', () => {
  const EDITED = `${SCALED.replace('unset', 'set').replace('  name: web\n', '  name: web\n  annotations: {a/b: c}\n')}---\n${configMap('new')}`;
  const shown = async (rule) => {
    const files = {
      ...FILES,
      'argocd/a.json': application('a', {}, { ignoreDifferences: [{ group: 'apps', kind: 'Deployment', ...rule }] }),
    };
    const result = await review(files, { 'a/web.yaml': EDITED }, BY_APP);
    const paths = result
      .json()
      .applications[0].objects.flatMap(({ fields }) => fields.map(({ path }) => path.split('.').at(-1)));
    return [paths.join(), result.json().notes.join()];
  };

  test.each([
    [{ jsonPointers: ['/spec/replicas', '/metadata/annotations/a~1b'] }, 'value', 'hides 2 changes'],
    [
      { group: '*', kind: '*', namespace: 'a', jsonPointers: ['/spec/template/spec/containers/0/env'] },
      'annotations,replicas',
      'hides 1 change',
    ],
    [
      { jqPathExpressions: ['.spec.template.spec.containers[].env[] | select(.name == "COPY")'] },
      'annotations,replicas',
      'hides 1 change',
    ],
    [{ name: 'other', jsonPointers: ['/spec'] }, 'annotations,replicas,value', ''],
    [{ group: '', jsonPointers: ['/spec'] }, 'annotations,replicas,value', ''],
    [
      { jqPathExpressions: ['.. | .replicas?'] },
      'annotations,replicas,value',
      'argocd/a.json:1: kustard cannot follow',
    ],
  ])('%j', async (rule, paths, note) => {
    expect(await shown(rule)).toEqual([paths, expect.stringContaining(note)]);
  });

  const DOC = fromValue({ 'a.b': 1, list: [{ name: 'one', n: 1 }, { name: 'two' }] });
  test.each([
    ['."a.b", .["a.b"]', ['a.b']],
    ['.list[]?.n', ['list/0/n', 'list/1/n']],
    ['.list[-1] | .name', ['list/1/name']],
    ['.list[] | select(.name | startswith("t")).name', ['list/1/name']],
    ['.list[] | select(.n != null and (.name | test("^o") or false))', ['list/0']],
    ['.list[] | select(.n | not)', ['list/1']],
    ['.list | map(.n)', undefined],
    ['.list[1:]', undefined],
    ['.list[', undefined],
  ])('the jq path %s', (expression, paths) => {
    expect(readJqPath(expression)?.(DOC).map(({ path }) => path.join('/'))).toEqual(paths);
  });
});
