import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { configMap, DEPLOYMENT } from '../support/cli.js';
import { installed, refusal, testFolder } from '../support/host.js';
import { diffIn, under } from './support.js';

const APP = { 'kustomization.yaml': 'resources: [web.yaml]\n', 'web.yaml': DEPLOYMENT };
const GLOB = { ...APP, 'kustomization.yaml': 'resources: ["w*.yaml"]\n' };
const fieldsOf = (result) =>
  result.json().kustomizations.flatMap(({ objects }) => objects.flatMap(({ fields }) => fields));

describe('repairs', () => {
  const base = (annotations) => ({
    'app/kustomization.yaml': 'resources: [../base]\n',
    'base/web.yaml': `${DEPLOYMENT}      initContainers: [{name: first, image: a}, {name: second, image: b}]\n`,
    'base/kustomization.yaml': `metadata: {annotations: {${annotations}}}
resources: [web.yaml]
patches:
  - patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {initContainers: [{name: second, image: c}]}}}}'
`,
  });

  test.each([
    ['', { repair: ['all'] }],
    ['kustard/repair: list-order', {}],
  ])('a difference names the one behind it: %j %j', async (annotations, settings) => {
    const result = await diffIn(testFolder(base(annotations)), { paths: ['app'], settings });
    expect(fieldsOf(result)).toMatchObject([{ reordered: true, after: ['first', 'second'], fixes: ['list-order'] }]);
    expect(result.text()).toMatch(/^ {2}list-order: .* Items keep their order/m);
  });
});

describe.skipIf(!installed('kustomize'))('against a real kustomize', () => {
  const against = (files, options = {}) => diffIn(testFolder(files), { kustomize: 'kustomize', ...options });

  test('the report names its version', async () => {
    const odd = `${DEPLOYMENT}odd: ["yes", "012", "1e3", 1.0, 12345678901234567, "2024-01-02", null]\n`;
    expect((await against({ ...APP, 'web.yaml': odd })).text()).toMatch(
      /^No differences against kustomize v\d+\.\d+\.\d+\.\n$/,
    );
  });

  test('a difference names its fix, and a new hash is no new object', async () => {
    const result = await against({
      'kustomization.yaml': 'configMapGenerator: [{name: a, envs: [a.env]}]\n',
      'a.env': 'A="b"\n',
    });
    expect(
      fieldsOf(result)
        .map(({ path, fixes }) => [path, fixes])
        .sort(),
    ).toEqual([
      ['data.A', ['env-files']],
      ['metadata.name', ['env-files']],
    ]);
  });

  test('an app that only one side builds is a difference, and one that neither builds is trouble', async () => {
    const result = await against(GLOB);
    expect([result.exitCode, result.json().kustomizations]).toMatchObject([
      1,
      [{ status: 'different', errorBefore: expect.stringContaining('w*.yaml') }],
    ]);
    expect(result.text()).toMatch(/kustomize v[\d.]+ cannot build it/);
    const onlyTheirs = await against({
      ...APP,
      'kustomization.yaml': 'metadata: {annotations: {kustard/nonsense: x}}\nresources: [web.yaml]\n',
    });
    expect([onlyTheirs.exitCode, onlyTheirs.text()]).toEqual([
      1,
      expect.stringMatching(/only kustomize v[\d.]+ builds it/),
    ]);
    expect((await against({ 'kustomization.yaml': 'resources: [gone]\n' })).exitCode).toBe(2);
  });

  test('an object that only loses its namespace names its repair, and is not pruned', async () => {
    const policy =
      'apiVersion: admissionregistration.k8s.io/v1\nkind: ValidatingAdmissionPolicy\nmetadata: {name: a}\n';
    const result = await against(
      { 'kustomization.yaml': 'namespace: x\nresources: [a.yaml]', 'a.yaml': policy },
      { settings: { repair: ['all'] } },
    );
    expect(result.json().kustomizations[0].objects).toMatchObject([
      { change: 'added', fixes: ['cluster-scopes'] },
      { change: 'removed', fixes: ['cluster-scopes'], pruned: false },
    ]);
  });

  test('it gets the build options', async () => {
    const files = { 'web.yaml': DEPLOYMENT, 'app/kustomization.yaml': 'resources: [../web.yaml]\n' };
    expect(
      (await against(files, { paths: ['app'], operator: { 'load-restrictor': 'LoadRestrictionsNone' } })).exitCode,
    ).toBe(0);
  });
});

describe('against any program', () => {
  const program = (build) => `#!/bin/sh
case "$*" in
  version) echo "{Version:kustomize/v3.5.4 GitCommit:3af514fa}" ;;
  *--help) echo "  --load_restrictor string" ;;
  *) echo "$@" >> calls; ${build} ;;
esac
`;
  const SECRET = {
    'kustomization.yaml': 'secretGenerator: [{name: s, literals: [a=walrus]}]\nresources: [a.yaml]\n',
    'a.yaml': configMap('a'),
  };

  test("an old version's flags are spelt its way, and its own differences are blamed on no fix", async () => {
    const root = testFolder({ ...under('app', APP), old: program("sed 's/replicas: 1/replicas: 3/' app/web.yaml") });
    const result = await diffIn(root, {
      paths: ['app'],
      kustomize: './old',
      operator: { 'load-restrictor': 'LoadRestrictionsNone' },
    });
    expect([result.json().against.name, fieldsOf(result)]).toMatchObject([
      'kustomize v3.5.4',
      [{ before: 3, after: 1, fixes: [] }],
    ]);
    expect(readFileSync(join(root, 'calls'), 'utf8')).toBe(`build --load_restrictor=none ${root}/app\n`);
  });

  test.each([
    'echo "Error: cannot use walrus in {\\"otter\\": 1}" >&2; exit 1',
    'cat a.yaml; echo "data: {url: db://walrus@host}"; echo "---\n{apiVersion: v1, kind: Secret, metadata: {name: x}, stringData: {a: otter}}"',
  ])('no secret comes back through it: %s', async (build) => {
    const result = await diffIn(testFolder({ ...SECRET, old: program(build) }), { kustomize: './old' });
    expect(result.exitCode).toBe(1);
    expect(result.text() + JSON.stringify(result.json())).not.toMatch(/walrus|otter/);
  });

  test('it is not run on a remote that the operator forbids', async () => {
    const root = testFolder({
      'kustomization.yaml': 'resources: [https://git.example/a.yaml]\n',
      calls: '',
      old: program('true'),
    });
    expect((await diffIn(root, { kustomize: './old', operator: { remotes: false } })).exitCode).toBe(2);
    expect(readFileSync(join(root, 'calls'), 'utf8')).toBe('');
  });

  test.each([
    ['no-such-kustomize', 'is not on PATH'],
    ['./gone', 'cannot run gone'],
  ])('%s is refused', async (kustomize, message) => {
    expect(await refusal(diffIn(testFolder(APP), { kustomize }))).toContain(message);
  });
});
