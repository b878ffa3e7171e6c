import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Inputs } from '../../src/applications/inputs/inputs.js';
import { findKustomizations } from '../../src/applications/kustomizations.js';
import { build } from '../../src/engine/build.js';
import { failed } from '../../src/report/compare/side.js';
import { ReachFinder } from '../../src/report/reach.js';
import { diskTree } from '../../src/sources/trees/disk.js';
import { toValue } from '../../src/yaml/json.js';
import { configMap } from '../support/cli.js';
import { repository } from '../support/git-server.js';
import { hostOptions, testFolder, testHost } from '../support/host.js';
import { application, diffIn, edit, REPO_URL } from './support.js';

const object = (name, value = 'a') => configMap(name, `data: {value: ${value}}\n`);
const patch = (value) => `[{op: add, path: /data/patched, value: ${value}}]`;
const labels = (spec) =>
  `{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, target: {kind: ConfigMap}, path: ${spec}}`;
const chart = (name) => `helmCharts: [{name: ${name}}]\n`;

/** Each path with what it may hold, at first the first. Null is no file. Every way in which a build finds a file is here. */
const CHOICES = {
  'base/kustomization.yaml': ['resources: [a.yaml]', 'resources: [a.yaml, b.yaml]', 'resources: [gone]', null],
  'base/a.yaml': [object('a'), object('a', 'b'), { link: 'b.yaml' }, null],
  'base/b.yaml': [object('b'), object('b', 'c'), null],
  'other/kustomization.yaml': ['resources: [../loose/o.yaml]', 'resources: [../base]'],
  'part/kustomization.yaml': [
    'kind: Component\nnamePrefix: x-',
    'kind: Component\nnamePrefix: y-',
    'resources: [../base]',
  ],
  'loose/o.yaml': [object('o'), object('o', 'b')],
  'loose/new.yaml': [null, object('new')],
  'loose/data.txt': ['a', 'b', null],
  'loose/patch.json': [patch('a'), patch('b')],
  'loose/ignored.json': [null, patch('c')],
  'shared/link': [{ link: '../base' }, { link: '../other' }, null],
  'shared/charts/c/Chart.yaml': ['name: c'],
  'shared/charts/c/values.yaml': ['a: 1', 'a: 2'],
  'shared/charts/c/templates/a.yaml': [object('chart'), object('chart', 'b')],
  'shared/charts/c/templates/b.yaml': [null, object('more')],
  'apps/plain/kustomization.yaml': ['resources: [../../base]', 'Resources: [../../other]', null],
  'apps/plain/kustomization.yml': [null, 'resources: [../../base]'],
  'apps/plain/.argocd-source.yaml': [null, 'kustomize: {nameSuffix: -z}'],
  'apps/parts/kustomization.yaml': ['bases: [../../base]\ncomponents: [../../part]'],
  'apps/glob/kustomization.yaml': ['resources: ["../../loose/*.yaml"]', 'resources: ["*/"]'],
  'apps/glob/inner/kustomization.yaml': ['resources: [../../../base]'],
  'apps/files/kustomization.yaml': [
    'configMapGenerator: [{name: f, files: [key=../../loose/data.txt]}]',
    'configMapGenerator: [{name: f, files: [own.txt]}]',
  ],
  'apps/files/own.txt': [{ link: '../../loose/data.txt' }, 'own'],
  'apps/linked/kustomization.yaml': ['resources: [../../shared/link]'],
  'apps/plugin/kustomization.yaml': [
    'resources: [../../other]\ntransformers: [t.yaml]',
    `resources: [../../other]\ntransformers: ["${labels('../../loose/patch.json')}"]`,
  ],
  'apps/plugin/t.yaml': [labels('../../loose/patch.json'), labels('../../loose/ignored.json')],
  'apps/chart/kustomization.yaml': [
    `${chart('c')}helmGlobals: {chartHome: ../../shared/charts}`,
    chart('../../../shared/charts/c'),
  ],
  'apps/added/kustomization.yaml': [null, 'resources: [../../base]'],
  'argocd/one.json': [
    application('one', { path: 'other' }),
    application('one', { path: 'other', kustomize: { namePrefix: 'q-' } }),
    null,
  ],
  'argocd/loose.json': [application('loose')],
  'README.md': ['a', 'b'],
};
const FIXED = {
  '.gitignore': 'ignored.json',
  'argocd/set.json': JSON.stringify({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'ApplicationSet',
    metadata: { name: 'all' },
    spec: {
      generators: [{ git: { repoURL: REPO_URL, directories: [{ path: 'apps/*' }] } }],
      template: JSON.parse(application('{{path.basename}}', { path: '{{path}}' })),
    },
  }),
};
/** Prints a chart's templates as they are, which is quicker than helm and reads the same files. */
const HELM =
  '#!/bin/sh\nfor file in chart/templates/*; do echo ---; cat "$file"; done; echo "labels: {$(cat chart/values.yaml)}"\n';

const edits = (most) =>
  fc
    .array(
      fc
        .constantFrom(...Object.keys(CHOICES))
        .chain((path) => fc.tuple(fc.constant(path), fc.constantFrom(...CHOICES[path].slice(1), CHOICES[path][0]))),
      { minLength: 1, maxLength: most },
    )
    .map(Object.fromEntries);
const FIRST = Object.fromEntries(Object.entries(CHOICES).map(([path, [content]]) => [path, content]));

const operatorWithHelm = () => ({
  ...hostOptions().operator,
  'load-restrictor': 'LoadRestrictionsNone',
  'enable-helm': true,
  'helm-command': `${testFolder({ helm: HELM })}/helm`,
});

/** Random edits seldom hit the one file that an app finds in a rare way, so this tries every file. */
test('no path that a build asks for is ruled out for it', async () => {
  const operator = operatorWithHelm();
  const host = testHost({ operator });
  const property = fc.asyncProperty(edits(12), async (changes) => {
    const [root, tree] = [testFolder(), { ...FIRST, ...changes }];
    edit(root, tree);
    const files = diskTree(root);
    const symlinks = Object.keys(tree).filter((path) => typeof tree[path]?.link === 'string');
    for (const path of findKustomizations(files, '.')) {
      const inputs = new Inputs(files);
      await build({ files: inputs.tree, path, operator, host }).catch(failed);
      const sought = [...inputs.lookups].flatMap(([name, { kind }]) => (kind === 'missing' ? name : []));
      const ruledOut = (file) => new ReachFinder(files, [file], symlinks, false).of(path) === 'no';
      expect([...inputs.files(), ...sought].filter(ruledOut), path).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 14, numRuns: 40, endOnFailure: true });
}, 120_000);

test('--affected finds what the full diff finds, and what building both trees from scratch finds', {
  timeout: 300_000,
}, async () => {
  const operator = operatorWithHelm();
  const host = testHost({ operator });
  const buildAll = async (root) => {
    const files = diskTree(root);
    const all = new Map();
    for (const path of findKustomizations(files, '.')) {
      const built = await build({ files, path, operator, host }).catch(() => undefined);
      all.set(path, built ? JSON.stringify(built.objects.map(({ doc }) => toValue(doc))) : 'broken');
    }
    return all;
  };
  const told = (apps) =>
    apps.filter(({ status, build }) => status !== 'equal' && status !== 'skipped' && build !== 'still-broken');
  let differences = 0;

  const property = fc.asyncProperty(edits(8), edits(2), async (before, after) => {
    const repo = repository(testFolder(), FIXED);
    repo.git('remote', 'add', 'origin', REPO_URL);
    edit(repo.folder, { ...FIRST, ...before, 'loose/ignored.json': null });
    repo.commit({});
    const old = await buildAll(repo.folder);
    edit(repo.folder, after);
    const now = await buildAll(repo.folder);
    const differing = [...new Set([...old.keys(), ...now.keys()])]
      .filter((path) => old.get(path) !== now.get(path))
      .sort();
    differences += differing.length;

    const run = async (options) => (await diffIn(repo.folder, { from: 'HEAD', operator, ...options })).json();
    const affected = told((await run({ recursive: true, affected: true })).kustomizations);
    expect(affected.map(({ path }) => path)).toEqual(differing);
    expect(affected).toEqual(told((await run({ recursive: true })).kustomizations));
    const byApp = { paths: ['argocd'], apps: {} };
    const applications = told((await run(byApp)).applications);
    expect(applications).toEqual(told((await run({ ...byApp, affected: false })).applications));
    const generated = differing.flatMap(
      (path) => (old.has(path) && now.has(path) && /^apps\/(\w+)$/.exec(path)?.[1]) || [],
    );
    expect(applications.map(({ name }) => name)).toEqual(expect.arrayContaining(generated));
  });
  const numRuns = Number(process.env.AFFECTED_RUNS ?? 25);
  // A file that only a listing finds, and one that only a plugin's configuration names.
  const examples = ['loose/new.yaml', 'loose/patch.json'].map((path) => [{}, { [path]: CHOICES[path][1] }]);
  await fc.assert(property, { seed: 14, numRuns, examples, endOnFailure: true });
  expect(differences).toBeGreaterThan(numRuns / 2);
});
