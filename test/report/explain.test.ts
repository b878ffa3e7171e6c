import { expect, test } from 'vitest';
import { configMap, DEPLOYMENT, kustard, objectsIn } from '../support/cli.js';
import { testFolder } from '../support/host.js';

const FILES = {
  'base/web.yaml': `${DEPLOYMENT}extra: {flow: [1, 2], empty: , text: "a\\nb", gone: x}\n`,
  'base/twins.yaml': `${configMap('twin', '  namespace: a\n')}---\n${configMap('twin', '  namespace: b\n')}`,
  'base/kustomization.yaml': `resources: [web.yaml, twins.yaml]
configMapGenerator:
  - name: settings
    literals:
      - A=b
replacements:
  - source: {kind: ConfigMap, name: settings}
    targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.env.0.value]}]
`,
  'app/kustomization.yaml': `resources: [../base]
namePrefix: eu-
patches:
  - path: patch.yaml
replicas:
  - {name: web, count: 5}
images:
  - {name: nginx, newTag: "1.26"}
`,
  'app/patch.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  template: {spec: {containers: [{name: first, image: proxy}]}}
extra: {gone: null}
`,
};

const explain = (...args: string[]) => kustard(['explain', 'app', ...args], testFolder(FILES));
const steps = (...args: string[]) => explain(...args).stdout.match(/^\d+\. \S+ +\S+/gm);

test('lists each write to a field, with the values before and after', () => {
  expect(explain('Deployment/eu-web', 'spec.replicas').stdout).toBe(`Deployment/eu-web spec.replicas
1. resource  base/web.yaml:6
+  1
2. patch  app/patch.yaml:5  (listed at app/kustomization.yaml:4)
-  1
+  3
3. replicas  app/kustomization.yaml:6
-  3
+  5
`);
});

test('follows an item that a patch moved', () => {
  expect(steps('deployment/web', 'spec.template.spec.containers[1].image')).toEqual([
    '1. resource  base/web.yaml:17',
    '2. images  app/kustomization.yaml:8',
  ]);
});

test('follows a copied name to its final form', () => {
  const { stdout } = explain('Deployment/web', 'spec.template.spec.containers.web.env.COPY.value');
  expect(stdout).toMatch(/^2\. replacement {2}base\/kustomization\.yaml:[78]/m);
  expect(stdout).toMatch(/\+ {2}eu-settings-\w{10}\n$/);
});

test('finds a generated object by the name in its generator', () => {
  expect(steps('ConfigMap/settings', 'metadata.name').slice(0, 2)).toEqual([
    '1. generator  base/kustomization.yaml:3',
    '2. rename  app/kustomization.yaml:2',
  ]);
});

test('tells what removed a field', () => {
  expect(explain('Deployment/web', 'extra.gone').stdout).toMatch(
    /2\. patch .*\n- {2}x\nThe field is not in the output/,
  );
});

test("without a field, prints the object as YAML with each value's origin", () => {
  const { stdout } = explain('Deployment/web');
  const built = objectsIn(kustard(['build', 'app'], testFolder(FILES)).stdout);
  expect(objectsIn(stdout)).toEqual(built.filter(({ kind }) => kind === 'Deployment'));
  for (const line of [
    /^kind: Deployment +# base\/web\.yaml:2 resource$/m,
    /^ +name: eu-web +# app\/kustomization\.yaml:2 rename$/m,
    /^ +value: eu-settings-\w+ +# base\/kustomization\.yaml:8 replacement$/m,
    /^ +image: proxy +# app\/patch\.yaml:6 patch$/m,
    /^ +- 2 +# base\/web\.yaml:21 resource$/m,
    /^ +text: \|- +# base\/web\.yaml:21 resource$/m,
  ]) {
    expect(stdout).toMatch(line);
  }
});

test('a long folder that all origins share is named once', () => {
  const folder = 'applications/jupyter/web-app';
  const deep = Object.fromEntries(Object.entries(FILES).map(([path, text]) => [`${folder}/upstream/${path}`, text]));
  const { stdout } = kustard(['explain', `${folder}/upstream/app`, 'Deployment/web'], testFolder(deep));
  expect(stdout).toMatch(/^# Paths are relative to applications\/jupyter\/web-app\/\n.*# upstream\/base\/web.yaml:1 /);
});

test('tells versions of one kind apart', () => {
  const job = (version: string) => `apiVersion: batch.example/${version}\nkind: Job\nmetadata: {name: a}\n`;
  const root = testFolder({ 'kustomization.yaml': 'resources: [a.yaml]', 'a.yaml': `${job('v1')}---\n${job('v2')}` });
  expect(kustard(['explain', '.', 'Job/a'], root).stderr).toContain('Job.v1.batch.example/a, Job.v2.batch.example/a');
  expect(kustard(['explain', '.', 'Job.v2.batch.example/a'], root).stdout).toContain('batch.example/v2');
});

test.each([
  [['web'], 'is not KIND/NAME'],
  [['Deploymnt/web'], 'Did you mean Deployment?'],
  [['Deployment/eu-wb'], 'Did you mean Deployment/eu-web?'],
  [['ConfigMap/twin'], 'ConfigMap/a/eu-twin, ConfigMap/b/eu-twin'],
  [['ConfigMap/b/twin', 'metadata.nmae'], 'metadata has no nmae\nDid you mean name?'],
  [['Deployment/web', 'spec.template.spec.containers[name=db]'], 'name=web'],
  [['Deployment/web', 'spec[replicas'], "is not a field's path"],
])('refuses %j', (args, message) => {
  expect(explain(...args)).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
});

test('credits each image to its own entry, and an escaped patch to its line', () => {
  const root = testFolder({
    'pod.yaml':
      'apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: a, image: one}, {name: b, image: two}]}\n',
    'kustomization.yaml': `resources: [pod.yaml]
images:
  - {name: one, newTag: "2"}
  - {name: two, newTag: "3"}
patches:
  - patch: "apiVersion: v1\\nkind: Pod\\nmetadata:\\n  name: p\\nspec:\\n  hostname: h\\n"
`,
  });
  expect(kustard(['explain', '.', 'Pod/p'], root).stdout.match(/(?<=(one:2|two:3|hostname: h) +# ).*/g)).toEqual([
    'kustomization.yaml:3 images',
    'kustomization.yaml:4 images',
    'kustomization.yaml:6 patch',
  ]);
});

test.each([
  ['a', 'the patch at kustomization.yaml:3 deleted it'],
  ['b', 'it is marked as local at all.yaml:10'],
])('says why ConfigMap/%s is not in the output', (name, why) => {
  const root = testFolder({
    'all.yaml': `${configMap('a')}---\n${configMap('b', '  annotations: {config.kubernetes.io/local-config: "true"}\n')}`,
    'kustomization.yaml': `resources: [all.yaml]\npatches:\n  - patch: '{$patch: delete, apiVersion: v1, kind: ConfigMap, metadata: {name: a}}'\n`,
  });
  const { status, stdout } = kustard(['explain', '.', `ConfigMap/${name}`], root);
  expect([status, stdout.split('\n')[0]]).toEqual([0, `# ConfigMap/${name} is not in the output: ${why}.`]);
  expect(objectsIn(stdout)).toMatchObject([{ metadata: { name } }]);
});
