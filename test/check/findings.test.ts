import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RULES } from '../../src/check/findings/rules.js';
import { asGithub } from '../../src/check/formats/github.js';
import { asSarif } from '../../src/check/formats/sarif.js';
import { refuseInvalid } from '../../src/check/validate.js';
import { build } from '../../src/engine/build.js';
import { configMap, DEPLOYMENT, PROJECT } from '../support/cli.js';
import { object, refusal, treeOf, withSettings } from '../support/engine.js';
import { checkObjects, checkTree, workload } from './support.js';

const BASE = { 'base/': { resources: ['web.yaml'] }, 'base/web.yaml': DEPLOYMENT };
const PATCH = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n';
const IN_CONTAINER = `${PATCH}  template:\n    spec:\n      containers:\n        - name: web\n`;

describe('the place of a finding', () => {
  test.each([
    [`${PATCH}  replicas: two\n`, 'patch.yaml:6 type'],
    [`${PATCH}  "stratgy": &fast\n    type: Recreate\n`, 'patch.yaml:6 unknown-field'],
    [
      `${IN_CONTAINER}          resouces:\n            # Small.\n            limits: {}\n`,
      'patch.yaml:10 unknown-field',
    ],
    [
      `${IN_CONTAINER}          ports:\n            - containerPort: 80\n              protocol: tcp\n`,
      'patch.yaml:12 enum',
    ],
    [`${PATCH}  template:\n    metadata:\n      labels:\n        app: shop\n`, 'patch.yaml:9 selector'],
    [`${PATCH}  template:\n    spec:\n      containers:\n        - name: wep\n`, 'patch.yaml:9 required'],
  ])('is the line of the patch that wrote the value', async (patch, brief) => {
    const files = { ...BASE, './': { resources: ['base'], patches: [{ path: 'patch.yaml' }] }, 'patch.yaml': patch };
    expect((await checkTree(files)).brief).toEqual([brief]);
  });

  test.each([
    [
      'patches:\n- target: {kind: Deployment}\n  patch: |\n    - op: replace\n      path: /spec/replicas\n      value: two\n',
      '7 type',
    ],
    ['labels:\n- pairs:\n    team: a b\n', '4 label'],
    ['namespace: Shop\n', '2 name'],
    ['namePrefix: Prod-\n', '2 name'],
    ['replicas:\n- name: web\n  count: -1\n', '4 range'],
  ])('is the line of the kustomization that wrote the value', async (fields, brief) => {
    const { brief: found } = await checkTree({ ...BASE, 'kustomization.yaml': `resources: [base]\n${fields}` });
    expect(found).toEqual([`kustomization.yaml:${brief}`]);
  });

  test('is told once for a base that two overlays share', async () => {
    const overlay = (name) => ({ namePrefix: `${name}-`, resources: ['../base'] });
    const web = DEPLOYMENT.replace('replicas: 1', 'replicas: "1"').replace('unset', 'false');
    const { brief, text } = await checkTree({
      ...BASE,
      'base/web.yaml': web,
      'a/': overlay('a'),
      'b/': overlay('b'),
      './': { resources: ['a', 'b'] },
    });
    expect(brief).toEqual(['base/web.yaml:6 type', 'base/web.yaml:20 type']);
    expect(text).toContain(
      'Deployment a-web: spec.replicas must be a whole number, not "1" [type]\n  Leave out the quotes.\n  Also in Deployment b-web.',
    );
  });
});

test("a Secret's values stay hidden, also where a replacement copied them", async () => {
  const secret = object('Secret', 'login', { data: { a: 'hunter2!', b: 867530912 }, stringData: { c: 'Alwayz' } });
  const target = {
    select: { kind: 'Deployment' },
    fieldPaths: ['spec.template.spec.containers.0.imagePullPolicy', 'spec.template.spec.containers.0.name'],
  };
  const replacements = [{ source: { kind: 'Secret', fieldPath: 'stringData.c' }, targets: [target] }];
  const report = await checkObjects([secret, workload('web', { imagePullPolicy: 'Never' })], {}, { replacements });
  expect(report.rules.sort()).toEqual(['enum', 'format', 'name', 'type']);
  expect(JSON.stringify(report)).not.toMatch(/hunter2|867530912|Alwayz|Did you mean/);
});

test("an env file's lines stay hidden, in a ConfigMap too", async () => {
  const files = { './': { configMapGenerator: [{ name: 'a', envs: ['a.env'] }] }, 'a.env': 'A=1\nrest of hunter2\n' };
  const report = await checkTree(files);
  expect(report.brief).toEqual(['a.env:2 data-key']);
  expect(report.text).not.toContain('hunter2');
});

describe('silencing', () => {
  const faulty = (name, annotations = {}) =>
    object('ConfigMap', name, { metadata: { annotations }, data: { 'a b': 1 } });

  test('an object silences rules for itself', async () => {
    const { findings } = await checkObjects([
      faulty('a', { 'kustard/ignore-rules': 'type, data-key' }),
      faulty('b', { 'kustard/ignore-rules': 'type' }),
    ]);
    expect(findings).toMatchObject([{ object: 'ConfigMap b', rule: 'data-key' }]);
  });

  test('a kustomization silences them for what it includes, and not for its neighbours', async () => {
    const { findings } = await checkTree({
      './': { resources: ['vendor', 'own.yaml'], ...withSettings({ 'ignore-rules': 'type' }) },
      'vendor/': { resources: ['theirs.yaml'], ...withSettings({ 'ignore-rules': 'data-key' }) },
      'vendor/theirs.yaml': faulty('theirs'),
      'own.yaml': faulty('own'),
    });
    expect(findings).toMatchObject([{ object: 'ConfigMap own', rule: 'data-key' }]);
  });

  test('a misspelt rule is told once', async () => {
    const { findings } = await checkObjects(
      [workload('a'), workload('b')],
      {},
      withSettings({ 'ignore-rules': 'near-nam' }),
    );
    expect(findings).toMatchObject([
      { rule: 'unknown-rule', file: 'kustomization.yaml', hint: 'Did you mean near-name?' },
    ]);
  });
});

describe('formats', () => {
  const files = { './': { resources: ['a,b %.yaml'] }, 'a,b %.yaml': configMap('"a\\n::error::100%"') };

  test('a name cannot start a line or a workflow command', async () => {
    const report = await checkTree(files);
    expect(report.text.split('\n').filter((line) => line.startsWith('::'))).toEqual([]);
    expect(asGithub(report)).toMatch(
      /^::error file=a%2Cb %25\.yaml,line=4,title=kustard name::ConfigMap a ::error::100%25: .*\nChecked 1 object .*\n$/,
    );
  });

  test('SARIF has the rule, the level and the line', async () => {
    const [run] = JSON.parse(asSarif(await checkTree(files))).runs;
    expect(run.tool.driver.rules).toMatchObject([{ id: 'name' }]);
    const physicalLocation = { artifactLocation: { uri: 'a%2Cb%20%25.yaml' }, region: { startLine: 4 } };
    expect(run.results).toMatchObject([{ ruleId: 'name', level: 'error', locations: [{ physicalLocation }] }]);
  });
});

test("validate refuses errors for the cluster's version, and lets warnings pass", async () => {
  const files = treeOf({ './': { resources: ['a.yaml'] }, 'a.yaml': object('CronJob', 'a', {}, 'batch/v1beta1') });
  const { objects } = await build({ files, path: '.' });
  expect(refuseInvalid(objects, '1.24')).toBeUndefined();
  expect(await refusal((async () => refuseInvalid(objects, '1.25'))())).toContain(
    'a.yaml:1: error: CronJob a: apiVersion',
  );
});

test('the manual lists every rule', () => {
  const page = readFileSync(join(PROJECT, 'docs/check.md'), 'utf8');
  expect(Object.entries(RULES).filter(([name, summary]) => !page.includes(`| \`${name}\` | ${summary} |`))).toEqual([]);
});
