import { describe, expect, test } from 'vitest';
import { applicationSet, find, REPO, yaml } from './support.js';

const list = (...elements) => ({ list: { elements } });
const git = (options) => ({ git: { repoURL: REPO, revision: 'HEAD', ...options } });
const cluster = (name, labels = {}, server = `https://${name}.example`) =>
  yaml({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'secret', labels: { 'argocd.argoproj.io/secret-type': 'cluster', ...labels } },
    data: { name: btoa(name) },
    stringData: { server, config: 'hunter2' },
  });

const FILES = {
  'clusters.yaml': [cluster('EU 1', { env: 'prod' }, 'https://eu.example'), cluster('us', { env: 'test' })].join(
    '---\n',
  ),
  'apps/a/config.json': '{"size": 1000000, "team": {"names": ["x"]}}',
  'apps/b/config.json': '[{"size": 1}, {"size": 2}]',
  'apps/b/old/config.json': '{"size": 3}',
  'apps/.hidden/config.yaml': '',
};

function expand(generators, name, more = {}, files = FILES) {
  const template = { metadata: { name }, spec: { project: 'default', source: { repoURL: REPO, path: 'a' } } };
  return find({ ...files, 'set.yaml': applicationSet({ generators, template, ...more }) }, ['set.yaml'], false);
}
const GO = { goTemplate: true };

describe('generators', () => {
  test.each([
    ['a list, flat', [list({ a: '1', values: { b: '2' } })], '{{a}}-{{ values.b }}-{{c}}', {}, ['1-2-{{c}}']],
    [
      'a list with elementsYaml',
      [{ list: { elements: [{ a: { b: 1 } }], elementsYaml: '- a: {b: yes}' } }],
      '{{.a.b}}',
      GO,
      ['1', 'true'],
    ],
    ['all clusters, and the local one', [{ clusters: {} }], '{{nameNormalized}}', {}, ['eu-1', 'us', 'in-cluster']],
    [
      'chosen clusters, with values',
      [
        {
          clusters: {
            selector: { matchExpressions: [{ key: 'env', operator: 'NotIn', values: ['test'] }] },
            values: { v: '{{.metadata.labels.env}}' },
          },
        },
      ],
      '{{.values.v}}-{{.server}}',
      GO,
      ['prod-https://eu.example'],
    ],
    [
      'clusters as one list',
      [{ clusters: { flatList: true } }],
      '{{range .clusters}}{{.name}};{{end}}',
      GO,
      ['EU 1;us;in-cluster;'],
    ],
    [
      'folders',
      [git({ directories: [{ path: 'apps/*' }] })],
      '{{path[0]}}-{{path.basename}}',
      {},
      ['apps-a', 'apps-b'],
    ],
    [
      'folders, less those excluded',
      [
        git({
          directories: [{ path: '*/b', exclude: true }, { path: '*/*' }, { path: 'apps/b/old' }],
          pathParamPrefix: 'p',
        }),
      ],
      '{{.p.path.path}}',
      GO,
      ['apps/a', 'apps/b/old'],
    ],
    [
      'files, by a greedy glob',
      [git({ files: [{ path: 'apps/*/config.json' }] })],
      '{{path.basename}}-{{size}}',
      {},
      ['a-1e+06', 'b-1', 'b-2', 'old-3'],
    ],
    [
      'files, less a folder',
      [git({ files: [{ path: '**/*.json' }, { path: 'apps/b', exclude: true }] })],
      '{{team.names.0}}-{{path.filename}}',
      {},
      ['x-config.json'],
    ],
    [
      'an empty file',
      [git({ files: [{ path: 'apps/.hidden/config.yaml' }] })],
      '{{.path.basenameNormalized}}',
      GO,
      ['hidden'],
    ],
    [
      'a selector on nested parameters',
      [{ ...list({ a: { n: 1 } }, { a: { n: 2 } }), selector: { matchLabels: { 'a.n': '2' } } }],
      '{{.a.n}}',
      GO,
      ['2'],
    ],
    [
      'a matrix whose second half uses the first',
      [
        {
          matrix: {
            generators: [
              list({ app: 'a' }),
              git({ files: [{ path: 'apps/{{.app}}/*' }], values: { own: '{{.path.basename}}', given: '{{.app}}' } }),
            ],
          },
        },
      ],
      '{{.values.own}}-{{.values.given}}-{{int .size}}',
      GO,
      ['a-a-1000000'],
    ],
    [
      'a matrix in which the first wins',
      [{ matrix: { generators: [list({ m: { a: 1 } }), list({ m: { a: 2, b: 3 } })] } }],
      '{{.m.a}}{{.m.b}}',
      GO,
      ['13'],
    ],
    [
      'a merge in a matrix',
      [
        {
          matrix: {
            generators: [
              list({ app: 'x' }),
              {
                merge: {
                  mergeKeys: ['name'],
                  generators: [
                    { clusters: { values: { n: '1' } } },
                    list({ name: 'us', values: { n: '2' } }, { name: 'none' }),
                  ],
                },
              },
            ],
          },
        },
      ],
      '{{app}}-{{nameNormalized}}-{{values.n}}',
      {},
      ['x-eu-1-1', 'x-us-2', 'x-in-cluster-1'],
    ],
  ])('%s', async (_, generators, name, more, names) => {
    expect(await expand(generators, name, more)).toMatchObject({ names, skipped: [] });
  });

  test.each([
    ['a number in a flat list', [list({ a: 1 })], {}, 'a must be text'],
    ['a matrix of one', [{ matrix: { generators: [list({})] } }], {}, 'exactly two'],
    [
      'a matrix that disagrees',
      [{ matrix: { generators: [list({ a: '1' }), list({ a: '2' })] } }],
      {},
      'different values',
    ],
    [
      'a merge key twice',
      [{ merge: { mergeKeys: ['a'], generators: [list({ a: '1' }, { a: '1' }), list()] } }],
      {},
      'twice',
    ],
    [
      'a missing key',
      [list({ a: '1' }), list({ b: '1' })],
      { ...GO, goTemplateOptions: ['missingkey=error'] },
      'no entry',
    ],
    ['a misspelt generator', [{ cluster: {} }], {}, 'cluster names no generator'],
    ['a patch that is no YAML', [list({ a: '1' })], { ...GO, templatePatch: 'a: [' }, 'no valid patch'],
    [
      'a text for a switch',
      [list({ a: '1' })],
      { ...GO, templatePatch: 'spec: {syncPolicy: {automated: {prune: "true"}}}' },
      'true or false',
    ],
  ])('%s breaks the whole set', async (_, generators, more, reason) => {
    const skipped = [
      { name: 'ApplicationSet set', broken: true, file: 'set.yaml', reason: expect.stringContaining(reason) },
    ];
    expect(await expand(generators, '{{.a}}', more)).toMatchObject({ names: [], skipped });
  });

  test.each([
    ['another generator', { pullRequest: { github: {} } }, 'pullRequest generator'],
    [
      'another repository',
      git({ repoURL: 'https://me:hunter2@git.example/other', directories: [{ path: '*' }] }),
      'https://git.example/other is out of reach',
    ],
    ['clusters that nobody listed', { clusters: {} }, 'its clusters'],
    ['a function of chance', list({ a: 'dice' }), 'randAlpha'],
  ])('%s is skipped, and the rest is generated', async (_, generator, reason) => {
    const found = await expand(
      [generator, list({ a: 'kept' })],
      '{{if eq .a "dice"}}{{randAlpha 3}}{{end}}{{.a}}',
      GO,
      {},
    );
    const skipped = [{ broken: false, line: expect.any(Number), reason: expect.stringContaining(reason) }];
    expect(found).toMatchObject({ names: ['kept'], skipped });
  });

  test('a name that is generated twice is told of', async () => {
    const found = await expand([list({ a: '1' }, { a: '2' })], 'same');
    expect(found).toMatchObject({ names: ['same'], skipped: [{ broken: true }] });
  });

  test('a matrix cannot grow without bound', async () => {
    const many = { list: { elementsYaml: JSON.stringify(Array.from({ length: 400 }, (_, a) => ({ a }))) } };
    const { skipped } = await expand([{ matrix: { generators: [many, many] } }], '{{.a}}', GO);
    expect(skipped[0].reason).toMatch(/more than|too much work/);
  });
});

describe('the template', () => {
  test("lies under the generator's, fills keys too, and loses unknown fields", async () => {
    const own = { metadata: { labels: { '{{a}}': 'own' } }, spec: { project: '', source: { path: 'b' }, prune: true } };
    const { docs } = await expand([{ list: { elements: [{ a: 'x' }], template: own } }], '{{a}}');
    expect(docs).toEqual([
      {
        apiVersion: 'argoproj.io/v1alpha1',
        kind: 'Application',
        metadata: {
          name: 'x',
          namespace: 'argocd',
          labels: { x: 'own' },
          finalizers: ['resources-finalizer.argocd.argoproj.io'],
        },
        spec: { project: 'default', source: { repoURL: REPO, path: 'b' } },
      },
    ]);
  });

  test('is patched, but keeps its project', async () => {
    const templatePatch =
      'spec:\n  project: other\n  source: {path: null, chart: c}\n{{- if .auto }}\n  syncPolicy: {automated: {prune: {{ .auto }}}}\n{{- end }}\n';
    const more = { ...GO, templatePatch, syncPolicy: { preserveResourcesOnDeletion: true } };
    const { docs } = await expand([list({ a: 'x', auto: true }, { a: 'y', auto: false })], '{{.a}}', more);
    const spec = { project: 'default', source: { repoURL: REPO, chart: 'c' } };
    expect(docs.map((doc) => doc.spec)).toEqual([{ ...spec, syncPolicy: { automated: { prune: true } } }, spec]);
    expect(docs[0].metadata.finalizers).toBeUndefined();
  });

  test('has its faults told at their own line', async () => {
    const set = `${applicationSet({ ...GO, generators: [list({ a: 'x' })], template: {} })}  templatePatch: |\n    a: 1\n    b: {{ .a | uper }}\n`;
    const { skipped } = await find({ 'set.yaml': set });
    expect(skipped).toMatchObject([
      { line: set.split('\n').length - 1, reason: expect.stringContaining('Did you mean upper?') },
    ]);
  });
});
