import { describe, expect, test } from 'vitest';
import { configMap, DEPLOYMENT } from '../support/cli.js';
import { installed, refusal } from '../support/host.js';
import { DATA_ONLY, encrypt, hasSops, ksops, secret } from '../support/sops.js';
import { changed, diffIn, review, under, withChart } from './support.js';

const APP = { 'kustomization.yaml': 'resources: [web.yaml]\n', 'web.yaml': DEPLOYMENT };
const BROKEN = 'resources: [gone.yaml]\n';
const SCALED = DEPLOYMENT.replace('replicas: 1', 'replicas: 2');
const paths = (result) => result.json().kustomizations.map(({ path }) => path);

describe('apps that do not build', () => {
  const files = {
    ...under('breaks', APP),
    ...under('mends', { ...APP, 'kustomization.yaml': BROKEN }),
    'stays/kustomization.yaml': BROKEN,
  };

  test('are told apart, and a mended one shows its objects', async () => {
    const result = await review(files, {
      'breaks/web.yaml': null,
      'mends/kustomization.yaml': APP['kustomization.yaml'],
    });
    expect(result.json()).toMatchObject({
      summary: { failed: 2, different: 1, newlyBroken: 1, stillBroken: 1, mended: 1 },
      kustomizations: [
        {
          path: 'breaks',
          status: 'failed',
          build: 'newly-broken',
          error: expect.stringContaining('web.yaml does not exist'),
        },
        { path: 'mends', status: 'different', build: 'mended', objects: [{ change: 'added', name: 'web' }] },
        { path: 'stays', status: 'failed', build: 'still-broken' },
      ],
    });
    expect(result.text()).toMatch(
      /^mends {2}\(mended\)\n +at HEAD: mends\/kustomization.yaml:1: gone.yaml does not exist/m,
    );
  });

  test.each([
    [{ 'README.md': '' }, 0],
    [{ 'stays/other.yaml': '' }, 1],
    [{ 'breaks/web.yaml': null }, 2],
  ])('with --affected, only fail a change that breaks them: %j', async (changes, exitCode) => {
    const root = changed(files, changes);
    expect((await diffIn(root, { from: 'HEAD', recursive: true, affected: true })).exitCode).toBe(exitCode);
    expect((await diffIn(root, { from: 'HEAD', recursive: true })).exitCode).toBe(2);
  });
});

test('a new warning is a difference, and one that only moved is none', async () => {
  const mistyped = `${APP['kustomization.yaml']}images: [{name: ngnix, newTag: "2"}]\n`;
  const result = await review(APP, { 'kustomization.yaml': mistyped });
  expect([result.exitCode, result.json().kustomizations[0].warnings]).toMatchObject([
    1,
    [{ place: 'kustomization.yaml:2' }],
  ]);
  expect(result.text()).toMatch(/! new warning kustomization.yaml:2: .*ngnix/);
  expect(
    (await review({ ...APP, 'kustomization.yaml': mistyped }, { 'kustomization.yaml': `\n\n${mistyped}` })).exitCode,
  ).toBe(0);
});

test('a removed object would be pruned, unless it is a hook or opts out', async () => {
  const annotated = (name, annotation) => configMap(name, `  annotations: {${annotation}}\n`);
  const objects = [
    configMap('a'),
    annotated('b', 'argocd.argoproj.io/sync-options: "Replace=true, Prune=false"'),
    annotated('c', 'argocd.argoproj.io/hook: PreSync'),
  ];
  const result = await review({ ...APP, 'web.yaml': objects.join('---\n') }, { 'web.yaml': '' });
  expect(result.json().kustomizations[0].objects.map(({ pruned }) => pruned)).toEqual([true, false, false]);
  expect(result.text().match(/^.*PRUNED/gm)).toEqual(['- ConfigMap/a  removed, WOULD BE PRUNED']);
});

test('a value that gives way to a secret is hidden too', async () => {
  const copy =
    'secretGenerator: [{name: s, literals: [a=b]}]\nreplacements: [{source: {kind: Secret, fieldPath: data.a}, targets: [{select: {name: web}, fieldPaths: [spec.template.spec.containers.0.env.0.value]}]}]\n';
  const result = await review(APP, { 'kustomization.yaml': APP['kustomization.yaml'] + copy });
  expect(result.text()).toContain('env[name=COPY].value');
  expect(result.text()).not.toContain('unset');
});

test.skipIf(!hasSops)('an encrypted value has changed when its ciphertext has, and is never decrypted', async () => {
  const [old, now] = await Promise.all(
    ['walrus', 'otter'].map((word) => encrypt('a.yaml', secret('s', `{a: ${word}}`), DATA_ONLY)),
  );
  const files = { ...ksops('files: [a.yaml]'), 'a.yaml': old };
  const result = await review(files, { 'a.yaml': now });
  expect(result.json()).toMatchObject({
    notes: [expect.stringContaining('stand-ins')],
    kustomizations: [{ objects: [{ fields: [{ path: 'stringData.a', before: '(hidden)', after: '(hidden)' }] }] }],
  });
  expect(result.markdown()).toContain('stand-ins');
  expect((await review(files, { 'generator.yaml': `${files['generator.yaml']}# A comment\n` })).exitCode).toBe(0);
});

test('JSON keeps large integers, nulls and odd text', async () => {
  const result = await review(APP, {
    'web.yaml': `${DEPLOYMENT}a: null\nb: "\\u2028\\x7f\\ud83d\\ude00\\0"\nc: {"<<": 1}\nd: 12345678901234567891\n`,
  });
  expect(
    result
      .json()
      .kustomizations[0].objects[0].fields.slice(0, 3)
      .map(({ after }) => after),
  ).toEqual([null, '\u2028\x7f😀\0', { '<<': 1 }]);
  expect(result.text()).toContain('12345678901234567891');
});

describe('choosing folders', () => {
  const files = { ...under('a/one', APP), ...under('a/test', APP), ...under('b/test/deep', APP), ...under('c', APP) };

  test.each([
    [{ paths: ['c', 'a', 'a/one'] }, ['a/one', 'a/test', 'c']],
    [{ paths: ['c', 'a/one'], recursive: false }, ['a/one', 'c']],
    [{ exclude: ['test'] }, ['a/one', 'c']],
    [{ exclude: ['./a/', 'b/*/deep'] }, ['c']],
    [{ exclude: ['*/test'] }, ['a/one', 'c']],
  ])('%j', async (options, wanted) => {
    expect(paths(await review(files, {}, options))).toEqual(wanted);
  });

  test.each(['kind: Component', 'Kind: Component', 'KIND: component'])('%s is no app', async (kind) => {
    expect(paths(await review({ ...under('a', APP), 'part/kustomization.yaml': kind }, {}))).toEqual(['a']);
  });

  test('an app that becomes a Component is removed', async () => {
    const result = await review(files, { 'c/kustomization.yaml': 'kind: Component\n' }, { affected: true });
    expect(result.json().kustomizations).toMatchObject([{ path: 'c', change: 'removed' }]);
  });

  test('--affected leaves out an app whose folder has a changed file that it does not read', async () => {
    const result = await review(files, { 'a/one/web.yaml': SCALED, 'c/README.md': '' }, { affected: true });
    expect([paths(result), result.json().summary.unaffected]).toEqual([['a/one'], 3]);
  });

  test.each([
    [{ affected: true }, '--affected needs --from'],
    [{ from: 'HEAD', kustomize: 'kustomize' }, 'each name the other side'],
    [{ from: 'HEAD', paths: ['nowhere'], affected: true }, 'nowhere has no kustomization'],
    [{ from: 'HEAD', paths: ['c', '..'] }, 'is not in the git repository'],
  ])('refuses %j', async (options, message) => {
    expect(await refusal(diffIn(changed(files), options))).toContain(message);
  });
});

test('timeout ends the comparison, and calls nothing broken', async () => {
  const result = await review(APP, { 'web.yaml': SCALED }, { operator: { timeout: 0 } });
  expect(result.json()).toMatchObject({
    summary: { failed: 1, newlyBroken: 0 },
    kustomizations: [{ error: expect.stringContaining('the limit timeout is 0 s') }],
  });
});

describe.skipIf(!installed('helm'))('a chart that renders at random', () => {
  const chart = withChart(
    configMap('a', 'data: {token: {{ .Values.token | default (randAlpha 20) }}, size: "{{ .Values.size }}"}\n'),
    'size: 1\n',
  );
  const operator = { 'enable-helm': true };
  const RANDOM = [{ renderer: 'the chart dice', object: 'ConfigMap/a', path: 'data.token' }];

  test('is named, and blamed on no fix', async () => {
    const result = await diffIn(changed(chart), { operator });
    expect([result.exitCode, result.json().kustomizations]).toMatchObject([0, [{ objects: [], random: RANDOM }]]);
    expect(result.text()).toContain('the chart dice renders at random');
  });

  test('still shows its real changes', async () => {
    const result = await review(chart, { 'charts/dice/values.yaml': 'size: 2\n' }, { operator });
    expect(result.json().kustomizations).toMatchObject([
      { objects: [{ fields: [{ path: 'data.size' }] }], random: RANDOM },
    ]);
  });

  test('differs where a value has only now become random', async () => {
    const result = await review(
      { ...chart, 'charts/dice/values.yaml': 'size: 1\ntoken: a\n' },
      { 'charts/dice/values.yaml': 'size: 1\n' },
      { operator },
    );
    expect(result.json().kustomizations).toMatchObject([{ objects: [{ fields: [{ before: 'a' }] }], random: RANDOM }]);
  });
});
