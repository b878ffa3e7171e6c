import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { changed, SOUND } from '../check/faults.js';
import { commitAll, configMap, DEPLOYMENT, git, kustard } from '../support/cli.js';
import { testFolder, writeTree } from '../support/host.js';

const resources = (...names) => `resources: [${names.join(', ')}]\n`;
const FAULTY = DEPLOYMENT.replace('replicas: 1', 'replicas: two');
const CRD = stringify(SOUND.find(({ kind }) => kind === 'CustomResourceDefinition'));
const SHOP = {
  'base/kustomization.yaml': resources('web.yaml'),
  'base/web.yaml': FAULTY,
  'blue/kustomization.yaml': `${resources('../base')}namePrefix: blue-\n`,
  'green/kustomization.yaml': `${resources('../base')}namePrefix: green-\n`,
};

function check(folder, ...args) {
  const { status, stdout, stderr } = kustard(['check', '--format', 'json', ...args], folder);
  const report = stdout ? JSON.parse(stdout) : { findings: [] };
  return { status, stderr, ...report, brief: report.findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`) };
}

test('a fault in a shared base is told once, with every app that has it', () => {
  const { status, findings } = check(testFolder(SHOP), '--recursive');
  expect(status).toBe(1);
  expect(findings).toMatchObject([
    { file: 'base/web.yaml', line: 6, field: 'spec.replicas', apps: ['base', 'blue', 'green'] },
  ]);
});

test('a base keeps a warning only if it reaches an overlay', () => {
  const base = `${resources('route.yaml')}configMapGenerator: [{name: settings}]\n`;
  const route = { apiVersion: 'example.com/v1', kind: 'Route', metadata: { name: 'a' } };
  const follow = [{ kind: 'ConfigMap', fieldSpecs: [{ kind: 'Route', path: 'spec/configMapRef/name' }] }];
  const folder = testFolder({
    'base/kustomization.yaml': base,
    'base/route.yaml': stringify({ ...route, spec: { configMapRef: { name: 'settings' } } }),
    'blue/kustomization.yaml': `${resources('../base')}configurations: [names.yaml]\n`,
    'blue/names.yaml': stringify({ nameReference: follow }),
  });
  expect(check(folder, '--recursive').brief).toEqual([]);
  expect(check(folder, 'base', 'blue').brief).toEqual(['base/route.yaml:7 old-name']);
  writeTree(folder, { 'green/kustomization.yaml': resources('../base') });
  expect(check(folder, '--recursive').findings).toMatchObject([{ rule: 'old-name', apps: ['base', 'green'] }]);
});

test('warnings alone give the status 0', () => {
  const folder = testFolder({
    'kustomization.yaml': resources('a.yaml'),
    'a.yaml': configMap('a').replace('ConfigMap', 'Endpoints'),
  });
  expect(check(folder)).toMatchObject({ status: 0, brief: ['a.yaml:1 deprecated-api'] });
  expect(check(folder, '--kube-version', '1.32')).toMatchObject({ status: 0, brief: [] });
});

test('a kustomization that does not build gives the status 2, and the others are still checked', () => {
  const { status, brief, stderr } = check(
    testFolder({ ...SHOP, 'green/kustomization.yaml': resources('gone.yaml') }),
    'blue',
    'green',
  );
  expect([status, brief]).toEqual([2, ['base/web.yaml:6 type', 'green/kustomization.yaml:1 build']]);
  expect(stderr).toContain('gone.yaml');
});

test.each([
  [['blue', '--kube-version', 'new'], 'must look like 1.31'],
  [['blue', '--crds', 'base'], 'holds no CustomResourceDefinition'],
  [['blue', '--apps', '.'], 'take no folder'],
  [['blue', '--from', 'HEAD'], 'not in a git repository'],
  [['nowhere', '--recursive'], 'no kustomization in or below nowhere'],
])('%j cannot run', (args, message) => {
  expect(check(testFolder(SHOP), ...args)).toMatchObject({
    status: 2,
    brief: [],
    stderr: expect.stringContaining(message),
  });
});

test('a custom resource is checked by a definition in --crds or in another app', () => {
  const folder = testFolder({
    'app/kustomization.yaml': resources('widget.yaml'),
    'app/widget.yaml': stringify(changed('Widget', 'spec/min', 11)),
    'crds/kustomization.yaml': resources('widgets.yaml'),
    'crds/widgets.yaml': CRD,
  });
  expect(check(folder, 'app')).toMatchObject({ status: 0, notChecked: [{ what: 'example.com/v1 Widget' }] });
  const found = { status: 1, findings: [{ rule: 'cel', field: 'spec.min', message: 'breaks a rule: at most 10' }] };
  expect(check(folder, 'app', '--crds', 'crds')).toMatchObject(found);
  expect(check(folder, 'app', 'crds')).toMatchObject(found);
});

test('--from gives only the new findings, also when lines have moved and objects are renamed', () => {
  const folder = testFolder(SHOP);
  commitAll(folder);
  writeTree(folder, { 'base/web.yaml': `# Moved.\n${FAULTY}`, 'green/kustomization.yaml': resources('../base') });
  expect(check(folder, '--recursive', '--from', 'HEAD')).toMatchObject({ status: 0, brief: [] });
  writeTree(folder, { 'base/web.yaml': FAULTY.replace('unset', '1') });
  expect(check(folder, 'blue', '--from', 'HEAD')).toMatchObject({ status: 1, brief: ['base/web.yaml:20 type'] });
});

test('encrypted values are not opened, and their stand-ins are no fault', () => {
  const sealed = 'ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]';
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'pull' },
    type: 'kubernetes.io/dockerconfigjson',
  };
  const stringData = { '.dockerconfigjson': sealed, 'a b': sealed };
  const file = stringify({
    ...secret,
    stringData,
    sops: { mac: sealed, version: '3.9.0', lastmodified: '2025-01-01T00:00:00Z' },
  });
  const folder = testFolder({ 'kustomization.yaml': resources('pull.yaml'), 'pull.yaml': file });
  expect(check(folder, '--sops', 'all', '--sops-command', 'absent').findings).toMatchObject([{ rule: 'data-key' }]);
});

describe('--apps', () => {
  const URL = 'https://git.example.com/shop.git';
  const application = (name, path, namespace, annotations = {}) =>
    stringify({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name, annotations },
      spec: { source: { repoURL: URL, path }, destination: { server: 'https://kubernetes.default.svc', namespace } },
    });
  function repository(...applications) {
    const folder = testFolder({ ...SHOP, 'base/web.yaml': DEPLOYMENT, 'argocd/apps.yaml': applications.join('---\n') });
    commitAll(folder);
    git(folder, 'remote', 'add', 'origin', URL);
    return folder;
  }

  test('a folder without an Application cannot be checked', () => {
    const stderr = expect.stringContaining('no Application is defined in base');
    expect(check(repository(), '--apps', 'base')).toMatchObject({ status: 2, stderr });
  });

  test('two Applications that own one object are found, by where they deploy', () => {
    const folder = repository(
      application('a', 'base', 'shop'),
      application('b', 'base', 'shop'),
      application('c', 'base', 'other'),
    );
    expect(check(folder, '--apps', 'argocd').findings).toMatchObject([
      { rule: 'shared-object', file: 'base/web.yaml', message: 'belongs to both of the Applications a and b' },
    ]);
  });

  test('an annotation that misses an input is found, with one that covers all', () => {
    const paths = (value) => ({ 'argocd.argoproj.io/manifest-generate-paths': value });
    const folder = repository(
      application('blue', 'blue', 'shop', paths('.')),
      application('green', 'green', 'shop', paths('.;/base')),
    );
    expect(check(folder, '--apps', 'argocd').findings).toMatchObject([
      {
        rule: 'generate-paths',
        object: 'Application blue',
        file: 'argocd/apps.yaml',
        line: 6,
        hint: 'This covers every input: .;/base',
      },
    ]);
    writeTree(folder, { 'base/web.yaml': FAULTY });
    expect(check(folder, '--apps', 'argocd', '--from', 'HEAD')).toMatchObject({
      status: 1,
      brief: ['base/web.yaml:6 type'],
    });
  });
});
