import { createRequire } from 'node:module';
import { describe, expect, it } from 'vitest';
import { splitWords } from '../../../src/engine/plugins/words.js';
import { stringNode } from '../../../src/yaml/tree.js';
import { buildApp, kustomizeApp } from '../../support/app-builds.js';
import { type Files, installed, refusal, testFolder } from '../../support/host.js';

const EXEC = { operator: { 'enable-alpha-plugins': true, 'enable-exec': true } };

const POD = `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  note: 'kept as written'
  settings: "unset"
  containers:
  - name: main
    image: "old"
    args: ["a", 'b']
    envFrom:
    - configMapRef:
        name: settings
`;

const KUSTOMIZATION = `resources: [pod.yaml]
configMapGenerator: [{name: settings, literals: [a=b]}]
secretGenerator: [{name: login, literals: [password=hunter2]}]
replacements:
- source: {kind: ConfigMap, name: settings}
  targets: [{select: {kind: Pod}, fieldPaths: [spec.settings]}]
`;

function config(spec: string) {
  return `apiVersion: team.test/v1\nkind: Fn\nmetadata:\n  name: fn\n  annotations:\n    config.kubernetes.io/function: '${spec}'\n`;
}

function app(role: string, script: string, more: Files = {}) {
  return testFolder({
    'app/kustomization.yaml': `${KUSTOMIZATION}${role}: [fn.yaml]\n`,
    'app/pod.yaml': POD,
    'app/fn.yaml': config('exec: {path: ./fn, args: [one], envs: [TWO=two]}'),
    'app/fn': script.startsWith('#!') ? script : `#!/bin/sh\n${script}\n`,
    ...more,
  });
}

/** A function that reads the list, runs `change` on its `items` and prints JSON, which has no styles. */
function editing(change: string) {
  return `#!${process.execPath}
const list = require(${JSON.stringify(createRequire(import.meta.url).resolve('yaml'))}).parse(require('fs').readFileSync(0, 'utf8'));
let { items } = list;
const [pod, map, secret] = items;
${change};
console.log(JSON.stringify({ ...list, items }));
`;
}

const GENERATED = `cat <<END
apiVersion: v1
kind: Secret
metadata:
  name: $1-$TWO
  annotations: {kustomize.config.k8s.io/needs-hash: "true"}
stringData: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  annotations: {kustomize.config.k8s.io/behavior: merge}
data: {c: d}
END`;

describe('a transformer function', () => {
  it('that changes nothing changes no letter of the output', async () => {
    const without = await buildApp(app('transformers', '', { 'app/kustomization.yaml': KUSTOMIZATION }));
    expect((await buildApp(app('transformers', editing('')), EXEC)).text).toBe(without.text);
    expect((await buildApp(app('validators', 'cat'), EXEC)).text).toBe(without.text);
    expect((await buildApp(app('validators', 'true'), EXEC)).text).toBe(without.text);
  });

  it('leaves styles, order, hashes and tracked names to what it does not touch', async () => {
    const change = `pod.spec.containers[0].image = 'new'; pod.spec.containers.unshift({ name: 'first' }); map.data.a = 'c'`;
    const { text, objects } = await buildApp(app('transformers', editing(change)), EXEC);
    const { name } = objects.find(({ kind }) => kind === 'ConfigMap').metadata;
    expect(name).toMatch(/^settings-\w{10}$/);
    const changed = POD.replace('"old"', '"new"')
      .replace('"unset"', `"${name}"`)
      .replace('name: settings', `name: ${name}`);
    expect(text).toContain(changed.replace('  - name: main', '  - {"name": "first"}\n  - name: main'));
  });

  it('is still followed by a tracked name when it renames the object or drops the annotations', async () => {
    for (const change of [
      `map.metadata.name = 'other'`,
      'for (const item of items) delete item.metadata.annotations',
    ]) {
      const [map, , pod] = (await buildApp(app('transformers', editing(change)), EXEC)).objects;
      expect(map.metadata.name).toMatch(/-\w{10}$/);
      expect(pod.spec.settings).toBe(map.metadata.name);
    }
  });

  it('may not print nothing, the same object twice, or anything but objects', async () => {
    expect(await refusal(buildApp(app('transformers', 'true'), EXEC))).toContain(
      'app/fn.yaml:1: the function ./fn printed nothing',
    );
    expect(await refusal(buildApp(app('transformers', editing('items.push(pod)')), EXEC))).toContain('Pod web is');
    expect(await refusal(buildApp(app('transformers', 'echo hello'), EXEC))).toContain('(output of ./fn):1: ');
  });

  it("fails without showing a Secret's values", async () => {
    const message = await refusal(
      buildApp(app('validators', 'grep password >&2; echo "so: hunter2" >&2; exit 1'), EXEC),
    );
    expect(message).toMatch(/exit status 1:\s+password: \*\*\*\s+so: \*\*\*/);
  });
});

describe('a function that cannot run', () => {
  it.each([
    ['exec: {path: ./fn}', { 'enable-alpha-plugins': true }, 'Pass --enable-exec,'],
    ['exec: {path: ./fn}', { 'enable-exec': true }, 'Pass --enable-alpha-plugins,'],
    ['container: {image: fn}', EXEC.operator, 'does not run container functions'],
    ['starlark: {path: fn.star}', EXEC.operator, 'does not run Starlark functions'],
    ['exec: {}', EXEC.operator, 'has no exec.path'],
  ])('is an error, never skipped: %s with %o', async (spec, operator, words) => {
    const message = await refusal(buildApp(app('transformers', 'cat', { 'app/fn.yaml': config(spec) }), { operator }));
    expect(message).toMatch(/^app\/fn.yaml:\d+: /);
    expect(message).toContain(words);
  });
});

describe('an exec plugin', () => {
  const run = (role: string, script: string, setup = { operator: { 'enable-alpha-plugins': true } }) => {
    const root = app(role, '', {
      'app/fn.yaml': `apiVersion: team.test/v1\nkind: Sed\nmetadata: {name: fn}\nargsOneLiner: -e 's/image. old/image:\\ new/'\nargsFromFile: args\n`,
      'app/args': '-e\n  s/kept as/still as/\n',
    });
    const home = testFolder({ 'team.test/v1/sed/Sed': `#!/bin/sh\n${script}\n` });
    return buildApp(root, { ...setup, processEnv: { KUSTOMIZE_PLUGIN_HOME: home } });
  };

  it('transforms text in the form that kustomize gives it', async () => {
    const { text } = await run('transformers', 'shift; sed "$@"');
    expect(text).toContain('image: "new"');
    expect(text).toContain("note: 'still as written'");
    expect(text).not.toContain('annotations');
  });

  it('generates objects, once it is enabled', async () => {
    const script = 'echo "{apiVersion: v1, kind: Namespace, metadata: {name: made}}"';
    expect((await run('generators', script)).objects[0].metadata.name).toBe('made');
    expect(await refusal(run('generators', script, { operator: { 'enable-alpha-plugins': false } }))).toContain(
      'not enabled',
    );
  });

  it('gets its arguments split as by a shell', () => {
    expect(splitWords(stringNode(`a 'b c'd "e \\" f" g\\ h '' $i # j`))).toEqual(['a', 'b cd', 'e " f', 'g h', '$i']);
    expect(() => splitWords(stringNode('a "b'))).toThrow('a quote is not closed');
  });
});

describe.skipIf(!installed('kustomize'))('functions, against kustomize', () => {
  it.each([
    ['generators', 'hashed and merged objects', GENERATED],
    ['generators', 'its input', 'cat'],
    ['generators', 'nothing', 'true'],
    ['transformers', 'edits', editing(`pod.metadata.annotations.n = 1; pod.spec.note = 7; delete pod.spec.settings`)],
    ['transformers', 'a rename', editing(`pod.metadata.name = 'renamed'`)],
    ['transformers', 'a copy', editing(`items.unshift({ ...secret, metadata: { ...secret.metadata, name: 'copy' } })`)],
    [
      'transformers',
      'a new order',
      editing(`items = [{ apiVersion: 'v1', kind: 'Service', metadata: { name: 'new' } }, map, pod]`),
    ],
    ['transformers', 'an empty list', editing('items = []')],
    ['transformers', 'its configuration', editing('pod.spec.config = list.functionConfig')],
  ])('%s that print %s', async (role, _, script) => {
    const root = app(role, script, {
      'app/kustomization.yaml': `${KUSTOMIZATION}${role}: [fn.yaml]\nsortOptions: {order: fifo}\nnamePrefix: p-\n`,
    });
    const { objects } = await buildApp(root, { ...EXEC, settings: { compat: true } });
    expect(objects).toEqual(kustomizeApp(root, '--enable-alpha-plugins', '--enable-exec'));
  });
});
