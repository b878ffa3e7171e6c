import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KustardError } from '../../src/diagnostics/error.js';
import { build } from '../../src/engine/build.js';
import { describe as describeChanges } from '../../src/report/compare/describe.js';
import { differences } from '../../src/report/compare/differences.js';
import { TimeLimit } from '../../src/report/compare/time-limit.js';
import { explain } from '../../src/report/explain/explain.js';
import { showError } from '../../src/secrets/show-error.js';
import { previewBody } from '../../src/server/workers/replies.js';
import { operatorSettings } from '../../src/settings/table.js';
import { writeJson } from '../../src/yaml/json.js';
import { textOf } from '../../src/yaml/tree.js';
import { treeOf } from '../support/engine.js';

const LOCAL = '{config.kubernetes.io/local-config: "true"}';
const secret = (body, local) =>
  `apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n${local ? `  annotations: ${LOCAL}\n` : ''}${body}\n`;
const listed = (body, path) => (word, local) => ({
  file: secret(body.replace('X', word).replace('B64', btoa(word)), local),
  path,
});
const generated =
  (entry, files = (_) => ({}), path = 'data.k') =>
  (word, local) => ({
    fields: `secretGenerator:\n- name: s\n  ${entry.replace('X', word)}\n${local ? `  options: {annotations: ${LOCAL}}\n` : ''}`,
    files: files(word),
    path,
  });
const written = (fields) => (word, local) => ({
  file: secret('stringData: {k: a}', local),
  fields: fields.replace('X', word),
  path: 'stringData.k',
});

/** Each puts a word into the Secret `s`, at a path. */
const ROUTES = [
  listed('stringData:\n  k: X', 'stringData.k'),
  listed('data: {k: B64}', 'data.k'),
  listed('stringdata:\n  k: X', 'stringdata.k'),
  listed('stringData:\nk: X', 'k'),
  listed('stringData: {k: a,X}', 'stringData'),
  listed('stringData: {k: &a X}\ntype: *a', 'type'),
  (word) => ({
    file: `kind: SecretList\nitems:\n- {apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {k: ${word}}}\n`,
    path: 'stringData.k',
  }),
  generated('literals: [k=X]'),
  generated('files: [k]', (word) => ({ k: word })),
  generated('envs: [e]', (word) => ({ e: `k=${word}` })),
  generated('envs: [e]', (word) => ({ e: `k: ${word}` }), 'data'),
  generated('envs: [e]', (word) => ({ e: `k="a\n${word}\n"` }), 'data'),
  written(
    'patchesStrategicMerge:\n- |\n  apiVersion: v1\n  kind: Secret\n  metadata: {name: s}\n  stringData:\n    k: X\n',
  ),
  written(
    'patchesJson6902:\n- target: {kind: Secret, name: s}\n  patch: |\n    - {op: add, path: /stringData/k, value: X}\n',
  ),
  written('replacements:\n- sourceValue: X\n  targets:\n  - select: {kind: Secret}\n    fieldPaths: [stringData.k]\n'),
];

const POD = `apiVersion: v1
kind: Pod
metadata: {name: p, annotations: {text: "a: b", json: '{"a": "b"}'}}
spec:
  containers:
  - {name: c, image: web, args: ["$(V)", "--key=$(V)"], env: [{name: E, value: "a@b"}]}
`;
const copy =
  (to, options = '', key = 'fieldPath', from = '') =>
  (path) =>
    `replacements:\n- source: {name: s, ${key}: ${path}${from}}\n  targets:\n  - {select: {kind: Pod}, fieldPaths: [${to}], options: {create: true${options}}}\n`;

/** Each copies what stands at a path of the Secret into the Pod. */
const COPIES = [
  copy('spec.copy'),
  copy('spec.copy', '', 'fieldpath'),
  copy('spec.copy', '', 'fieldPath', ', options: {delimiter: "@"}'),
  copy('spec.containers.0.env.0.value', ', delimiter: "@"'),
  copy('metadata.annotations.text.a'),
  copy('metadata.annotations.json.a'),
  copy('metadata.name'),
  copy('metadata.labels.shared'),
  copy('spec.containers.0.name'),
  copy('spec.containers.0.image'),
  (path) => `vars: [{name: V, objref: {apiVersion: v1, kind: Secret, name: s}, fieldref: {fieldpath: ${path}}}]\n`,
];

/** What an overlay may then do with the copy. */
const LATER = [
  '',
  'namePrefix: a-\nnamespace: n\ncommonLabels: {shared: b}',
  'images: [{name: ".*", tagSuffix: a}, {name: absent}]',
  'patches: [{target: {kind: Pod}, patch: "[{op: copy, from: /spec, path: /again}]"}]',
  'patches: [{target: {kind: Pod}, patch: "{kind: Pod, metadata: {name: a}, spec: {$patch: delete}}"}]',
  'patches: [{target: {kind: Secret}, patch: "[{op: replace, path: /kind, value: ConfigMap}]"}]',
  'patches: [{target: {kind: Pod}, patch: "[{op: remove, path: /absent}]"}]',
  'replacements: [{source: {kind: Pod, fieldPath: spec}, targets: [{select: {kind: Pod}, fieldPaths: [again], options: {create: true}}]}]',
];

function treeWith(word, [route, local, copier, later]) {
  const { file = '', fields = '', files = {}, path } = route(word, local);
  return treeOf({
    'secret/': `resources: [secret.yaml]\n${fields}`,
    'secret/secret.yaml': file,
    ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`secret/${name}`, text])),
    'app/': `resources: [../secret, pod.yaml]\ncommonLabels: {shared: a}\n${copier(path)}`,
    'app/pod.yaml': POD,
    './': `resources: [app]\n${later}`,
  });
}

/** All that is ever shown of a build, alone and against another. */
async function everythingShown(choices) {
  const operator = operatorSettings();
  try {
    const [before, after] = await Promise.all(
      ['walrus', 'otters'].map((word) => build({ files: treeWith(word, choices), path: '.', trace: true })),
    );
    const explained = [...after.objects, ...after.removed].flatMap(({ doc }) => {
      const name = `${textOf(doc.get('kind'))}/${textOf(doc.get('metadata').get('name'))}`;
      return [undefined, ...doc.keys.filter((key) => /^[a-z]+$/i.test(key))].map((field) =>
        explain(after, name, field),
      );
    });
    const time = new TimeLimit(operator.timeout);
    const changes = [before.objects, []].map((old) => describeChanges(differences(old, after.objects, time), { time }));
    const warnings = after.warnings.map(({ message, hint }) => [message, hint]);
    const shown = JSON.stringify([explained, changes, warnings]) + Buffer.from(previewBody(after, operator));
    return { shown, printed: after.objects.map(({ doc }) => writeJson(doc)).join() };
  } catch (error) {
    if (error instanceof KustardError) return { shown: showError(error), printed: '' };
    throw error;
  }
}

test('a word that enters a Secret by any route, and is copied by any means, is in no report, warning, error or preview', async () => {
  const MARKER = new RegExp(['walrus', 'otters'].flatMap((word) => [word, btoa(word)]).join('|'));
  const choices = fc.tuple(...[ROUTES, [true, false], COPIES, LATER].map((all) => fc.constantFrom(...all)));
  let deployed = 0;
  await fc.assert(
    fc.asyncProperty(choices, async (chosen) => {
      const { shown, printed } = await everythingShown(chosen);
      expect(shown.match(`.{0,100}(${MARKER.source})`)?.[0]).toBeUndefined();
      if (MARKER.test(printed)) deployed++;
    }),
    { seed: 11, numRuns: 300 },
  );
  expect(deployed).toBeGreaterThan(150);
});
