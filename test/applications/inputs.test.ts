import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findApplications } from '../../src/applications/find.js';
import { inputFiles, manifestGeneratePaths, uncoveredInputs } from '../../src/applications/inputs/generate-paths.js';
import { diskTree } from '../../src/sources/trees/disk.js';
import { memoryTree } from '../../src/sources/trees/memory.js';
import { writeDocuments } from '../../src/yaml/write.js';
import { configMap } from '../support/cli.js';
import { testFolder } from '../support/host.js';
import { application, render, workspaceOf } from './support.js';

const FILES = {
  'app.yaml': application('shop', { path: 'apps/shop/prod' }),
  'apps/shop/prod/kustomization.yaml': 'resources: [../base, ../../../lib, "maps/*.yaml"]',
  'apps/shop/prod/maps/a.yaml': configMap('a'),
  'apps/shop/base/kustomization.yaml': 'resources: [b.yaml]',
  'apps/shop/base/b.yaml': configMap('b'),
  'apps/shop/base/unused.yaml': configMap('unused'),
  'lib/kustomization.yaml': 'resources: [c.yaml]',
  'lib/c.yaml': configMap('c'),
  'plain/d.yaml': configMap('d'),
};

test('the inputs are the files that were read, and the annotation names their folders briefly', async () => {
  const { sources } = await render(FILES);
  expect(inputFiles(sources)).toEqual(
    Object.keys(FILES)
      .filter((path) => !/app\.yaml|unused|plain/.test(path))
      .sort(),
  );
  expect(manifestGeneratePaths(sources)).toBe('.;../base;/lib');
  const several = await render({ ...FILES, 'app.yaml': application('shop', [{ path: 'lib' }, { path: 'plain' }]) });
  expect(manifestGeneratePaths(several.sources)).toBe('/lib;/plain');
});

test.each([
  ['.;../base;/lib', []],
  ['', []],
  ['/', []],
  [' .. ; /lib/*.yaml', []],
  ['..;/li', ['lib/c.yaml', 'lib/kustomization.yaml']],
  [
    '/apps/*;/lib',
    [
      'apps/shop/base/b.yaml',
      'apps/shop/base/kustomization.yaml',
      'apps/shop/prod/kustomization.yaml',
      'apps/shop/prod/maps/a.yaml',
    ],
  ],
])('the annotation %j misses %j', async (annotation, missed) => {
  expect(uncoveredInputs(annotation, (await render(FILES)).sources)).toEqual(missed);
});

test('a symlink is an input, even in the middle of a chain', async () => {
  const treeWith = (target) =>
    diskTree(
      testFolder({
        ...FILES,
        'app.yaml': application('shop', { path: 'first' }),
        first: { link: 'second' },
        second: { link: target },
      }),
    );
  const { inputs, sources } = await render(treeWith('lib'));
  expect(inputs.differIn(treeWith('lib'), new Set())).toBe(false);
  expect(inputs.differIn(treeWith('plain'), new Set())).toBe(true);
  expect(manifestGeneratePaths(sources)).toBe('.;/lib');
});

test('another revision reuses a render only if it would give the same, and always if the change lies elsewhere', async () => {
  const added = [
    'apps/shop/prod/maps/new.yaml',
    'apps/shop/prod/.argocd-source.yaml',
    'lib/kustomization.yml',
    'lib/x/y.yaml',
    'README.md',
  ];
  const path = fc.constantFrom(...Object.keys(FILES).slice(1), ...added);
  const content = fc.constantFrom(undefined, configMap('new'), 'kustomize: {namePrefix: a}', 'resources: []');
  const now = workspaceOf(FILES);
  const [app] = (await findApplications(now, ['app.yaml'])).applications;
  const first = await now.render(app);
  const outcome = ({ objects, error }) => error?.message ?? writeDocuments(objects.map(({ doc }) => doc));
  let reused = 0;
  const holds = async (edits, saysWhich) => {
    const files = memoryTree(
      Object.fromEntries(Object.entries({ ...FILES, ...Object.fromEntries(edits) }).filter(([, text]) => text)),
    );
    const changed = edits.map(([name]) => name);
    const rendered = await now.at(files, saysWhich ? new Set(changed) : undefined).render(app);
    expect(outcome(rendered)).toBe(outcome(await workspaceOf(files).render(app)));
    if (rendered === first) reused++;
    else expect(changed.some((name) => /^(apps\/shop|lib)\//.test(name))).toBe(true);
  };
  await fc.assert(fc.asyncProperty(fc.array(fc.tuple(path, content), { maxLength: 2 }), fc.boolean(), holds), {
    seed: 14,
    numRuns: 300,
  });
  expect(reused).toBeGreaterThan(100);
});
