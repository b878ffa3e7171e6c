import { expect, test } from 'vitest';
import { repositoryKey } from '../../src/applications/repositories/repositories.js';
import { configMap } from '../support/cli.js';
import { application, applicationSet, find, REPO } from './support.js';

const web = application('web', { path: 'web' });

test('a folder is searched, and files that are about something else may hold anything', async () => {
  const found = await find({
    'a/web.yml': `${configMap('other')}---\n${web}`,
    'a/b/list.json': JSON.stringify({
      kind: 'List',
      items: [{ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name: 'listed' } }],
    }),
    'a/foreign.yaml': 'apiVersion: app.k8s.io/v1beta1\nkind: Application\nmetadata: {name: foreign}\n',
    'a/template.yaml': '{{ not yaml',
    'a/latin.yaml': Buffer.from('# caf\xe9\n', 'latin1'),
  });
  expect(found).toMatchObject({ names: ['listed', 'web'], skipped: [] });
});

test('a file of Applications that cannot be read is broken', async () => {
  const { skipped } = await find({ 'a.yaml': `${web}  x: [\n`, 'b.yaml': Buffer.from(`${web}# caf\xe9\n`, 'latin1') });
  expect(skipped).toMatchObject([
    { name: 'a.yaml', broken: true },
    { name: 'b.yaml', broken: true },
  ]);
});

test('a kustomization is built, and its bases and components are not built alone', async () => {
  const found = await find({
    'base/kustomization.yaml': 'resources: [web.yaml]',
    'base/web.yaml': web,
    'component/kustomization.yaml': 'Kind: Component\nresources: [missing.yaml]',
    'prod/kustomization.yaml': 'resources: [../base]\nnameSuffix: -prod',
  });
  expect(found).toMatchObject({ names: ['web-prod'], skipped: [] });
});

test('a kustomization that fails in a search is broken only if it holds Applications', async () => {
  const failing = 'resources: [missing.yaml]';
  const { skipped } = await find({
    'a/kustomization.yaml': failing,
    'a/web.yaml': web,
    'b/kustomization.yaml': failing,
  });
  expect(skipped).toMatchObject([
    { name: 'a', broken: true },
    { name: 'b', broken: false },
  ]);
});

test('a search tells of Applications below a kustomization that leaves them out, or cannot be built here', async () => {
  const { names, skipped } = await find({
    'a/kustomization.yaml': 'resources: [root.yaml]',
    'a/root.yaml': application('root', { path: 'a/children' }),
    'a/children/child.yaml': application('child', { path: 'web' }),
    'a/stray.yaml': web,
    'b/kustomization.yaml': 'helmCharts: [{name: b}]',
    'b/web.yaml': web,
  });
  expect(names).toEqual(['root', 'child']);
  expect(skipped.slice(0, 2)).toMatchObject([
    { name: 'b', broken: false, hint: expect.stringContaining('b/web.yaml:2') },
    { name: 'a/stray.yaml', broken: false, line: 2 },
  ]);
});

test('a chart of Applications is not passed over in silence', async () => {
  const { skipped } = await find({ 'chart/Chart.yaml': 'name: a', 'chart/templates/app.yaml': web });
  expect(skipped).toMatchObject([{ name: 'chart', file: 'chart/templates/app.yaml', line: 2, broken: false }]);
});

test('apps of apps are followed through sets, also when one holds itself', async () => {
  const template = { metadata: { name: '{{path.basename}}' }, spec: { source: { repoURL: REPO, path: '{{path}}' } } };
  const files = {
    'root/root.yaml': application('root', { path: 'root' }),
    'root/set.yaml': applicationSet({
      generators: [{ git: { repoURL: REPO, directories: [{ path: 'teams/*' }] } }],
      template,
    }),
    'teams/pay/web.yaml': web,
  };
  const { applications, skipped } = await find(files, ['root/root.yaml']);
  expect(applications.map(({ id, parent, set }) => [id, parent?.id, set])).toEqual([
    ['root', undefined, undefined],
    ['pay', 'root', 'set'],
    ['web', 'pay', undefined],
  ]);
  expect(skipped).toEqual([]);
  expect((await find(files, ['root/root.yaml'], false)).names).toEqual(['root']);
});

test('an Application that keeps renaming its own copy comes to an end', async () => {
  const files = {
    'a/kustomization.yaml': 'resources: [app.yaml]\nmetadata: {annotations: {kustard/substitute: "true"}}',
    'a/app.yaml': application('${ARGOCD_APP_NAME}x', { path: 'a', plugin: { name: 'kustard' } }),
    'root.yaml': application('root', { path: 'a', plugin: {} }),
  };
  const { skipped } = await find(files, ['root.yaml']);
  expect(skipped).toMatchObject([{ reason: expect.stringContaining('nested more than'), broken: true }]);
});

test('namespaces tell namesakes apart, and a second definition in one namespace is skipped', async () => {
  const [one, two, three] = [
    ['a', 'x'],
    ['b', 'x'],
    ['b', 'y'],
  ].map(([namespace, path]) => application('web', { path }, { namespace }));
  const found = await find({ '1.yaml': one, '2.yaml': two, '3.yaml': three, '4.yaml': one });
  expect(found).toMatchObject({
    names: ['a/web', 'b/web'],
    skipped: [{ file: '3.yaml', reason: expect.stringContaining('2.yaml:1') }],
  });
});

test.each([
  'git@git.example:acme/fleet.git',
  'ssh://git@git.example:22/acme/fleet',
  'https://me:x@Git.example/Acme/fleet/',
  'https://git.example/acme/fleet.git/',
])('%s is the same repository', (url) => {
  expect(repositoryKey(url)).toBe(repositoryKey(REPO));
  expect(repositoryKey(url.replace('fleet', 'fleet2'))).not.toBe(repositoryKey(REPO));
});
