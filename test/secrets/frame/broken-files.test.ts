import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KustardError } from '../../../src/diagnostics/error.js';
import { build } from '../../../src/engine/build.js';
import { codeFrame } from '../../../src/secrets/frame/code-frame.js';
import { showError } from '../../../src/secrets/show-error.js';
import { render, treeOf } from '../../support/engine.js';

const MARKER = 'hunter2';
const HEAD = 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n';
const OTHER = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n';
const PLAIN = { 'app.yaml': `${HEAD}stringData:\n  a: b\n` };
const indented = (text, spaces) => text.replace(/^(?=.)/gm, ' '.repeat(spaces));
const CONTENTS = `stringData:
  login: hunter2 # was hunter2
  quoted: "x
    hunter2: hunter2"
  file: |
    hunter2
    user: hunter2
data: {b: hunter2}
`;
const OPERATIONS = `- op: add
  path: /stringData/b
  value: hunter2
- op: add
  path: /data
  value:
    b: hunter2
`;
const kustomization = (text) => ({ 'kustomization.yaml': `resources:\n- app.yaml\n${text}namePrefix: a-\n` });
const TARGETS = 'targets:\n- select:\n    kind: Secret\n  fieldPaths:\n  - stringData.a\n';

/** Each way into a Secret. The first file is the one that gets broken. */
const ROUTES = {
  resource: { 'app.yaml': `${OTHER}---\n${HEAD}${CONTENTS}---\n${OTHER.replace('web', 'db')}`, ...kustomization('') },
  list: { 'app.yaml': `apiVersion: v1\nkind: List\nitems:\n-\n${indented(HEAD + CONTENTS, 2)}`, ...kustomization('') },
  JSON: {
    'app.yaml': JSON.stringify(
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db' }, data: { name: MARKER } },
      null,
      2,
    ),
    ...kustomization(''),
  },
  'patch file': { 'patch.yaml': HEAD + CONTENTS, ...kustomization('patches:\n- path: patch.yaml\n'), ...PLAIN },
  'JSON patch file': {
    'patch.yaml': OPERATIONS,
    ...kustomization('patches:\n- path: patch.yaml\n  target: {name: db}\n'),
    ...PLAIN,
  },
  'inline patch': { ...kustomization(`patches:\n- patch: |\n${indented(HEAD + CONTENTS, 4)}`), ...PLAIN },
  'inline JSON patch': {
    ...kustomization(`patches:\n- patch: |\n${indented(OPERATIONS, 4)}  target:\n    kind: Secret\n`),
    ...PLAIN,
  },
  literals: {
    ...kustomization('secretGenerator:\n- name: a\n  literals:\n  - a=hunter2\n  - "b=x hunter2"\n  type: Opaque\n'),
    ...PLAIN,
  },
  'generator plugin': {
    'plugin.yaml': 'apiVersion: builtin\nkind: SecretGenerator\nmetadata:\n  name: a\nliterals:\n- a=hunter2\n',
    ...kustomization('generators:\n- plugin.yaml\n'),
    ...PLAIN,
  },
  'env file': {
    'a.env': 'A=hunter2\nB="hunter2"\n',
    ...kustomization('secretGenerator:\n- {name: a, envs: [a.env]}\n'),
    ...PLAIN,
  },
  sourceValue: { ...kustomization(`replacements:\n- sourceValue: hunter2\n${indented(TARGETS, 2)}`), ...PLAIN },
  'replacement file': {
    'copy.yaml': `sourceValue: hunter2\n${TARGETS}`,
    ...kustomization('replacements:\n- path: copy.yaml\n'),
    ...PLAIN,
  },
  'Helm values': {
    ...kustomization('helmCharts:\n- name: db\n  valuesInline:\n    login: hunter2\n    db:\n      user: hunter2\n'),
    ...PLAIN,
  },
};

const nth = (items, index) => index % items.length;
const onLine = (change) => (text, at, other) => {
  const lines = text.split('\n');
  return lines.toSpliced(nth(lines, at), 1, ...change(lines[nth(lines, at)], other)).join('\n');
};
const TYPED = ['', ' ', '\t', '\u00a0', '"', "'", ':', '[', '{', '-', '#', 'x', '*', '&'];
const SLIPS = [
  (text, at, other) => text.slice(0, nth(text, at)) + TYPED[nth(TYPED, other)] + text.slice(nth(text, at)),
  (text, at, other) => text.slice(0, nth(text, at)) + TYPED[nth(TYPED, other)] + text.slice(nth(text, at) + 1),
  onLine((line, other) => [' '.repeat(other % 9) + line.trimStart()]),
  onLine((line) => [line.toLowerCase()]),
  onLine((line) => [line, line]),
  onLine(() => []),
];
const slip = fc.tuple(fc.constantFrom(...SLIPS), fc.noBias(fc.nat(9999)), fc.noBias(fc.nat(9999)));

function everyFrame(name, text) {
  const source = { name, text, secret: name.endsWith('.env') };
  return Array.from(text.matchAll(/^/gm), ({ index }) => codeFrame({ source, offset: index })).join('\n');
}

async function messages(files, request = {}) {
  try {
    const { warnings } = await build({ files: treeOf(files), path: '.', ...request });
    return warnings.map(({ message, hint }) => `${message} ${hint}`).join('\n');
  } catch (error) {
    if (error instanceof KustardError) return showError(error);
    throw error;
  }
}

test.each(Object.entries(ROUTES))(
  'no frame, error or warning shows a secret from a broken %s',
  async (route, files) => {
    const [[name, text]] = Object.entries(files);
    if (route !== 'Helm values') expect((await render(files)).text).toMatch(/hunter2|aHVudGVyMg/);
    const property = fc.asyncProperty(slip, async ([apply, at, other]) => {
      const broken = apply(text, at, other);
      expect(everyFrame(name, broken), broken).not.toContain(MARKER);
      expect(await messages({ ...files, [name]: broken }), broken).not.toContain(MARKER);
    });
    await fc.assert(property, { seed: 11, numRuns: 200, endOnFailure: true });
  },
  60_000,
);

test.each([
  ['values.yaml', 'kind: DaemonSet\ndb:\n  name: hunter2\nresources: [hunter2]\n'],
  [
    'kustomization.yaml',
    'resources:\n- https://user:hunter2@example.com/a?ref=1\n- https://example.com/a?token=hunter2\n',
  ],
])('no frame of a broken %s shows a credential', (name, text) => {
  const property = fc.property(slip, ([apply, at, other]) => {
    expect(everyFrame(name, apply(text, at, other))).not.toContain(MARKER);
  });
  fc.assert(property, { seed: 11, numRuns: 200, endOnFailure: true });
});

const ENCRYPTED = 'sops:\n  mac: ENC[AES256_GCM,data:]\n';
const copying = (options) => `replacements:
- source: {kind: Deployment, fieldPath: spec.login, options: ${options}}
  targets:
  - {select: {kind: Deployment}, fieldPaths: [spec.replicas, spec.paused.a]}
`;
const CLEAR = `${OTHER}  labels: {a: hunter2}
spec:
  replicas: 1
  login: hunter2
  template:
    spec:
      containers:
      - name: web
        image: hunter2:1
        args: ["\${hunter2}", "$(hunter2)"]
`;

test.each([
  ['resource', CLEAR, 'resources: [a.yaml]\nlabels: [{pairs: {a: b}}]\nimages: [{name: web, newTag: "1"}]\n'],
  ['resource with variables', CLEAR, 'metadata: {annotations: {kustard/substitute: "true"}}\nresources: [a.yaml]\n'],
  ['source of a replacement', CLEAR, `resources: [a.yaml]\n${copying('{}')}`],
  ['source with too few parts', CLEAR, `resources: [a.yaml]\n${copying('{delimiter: /, index: 3}')}`],
  ['patch', CLEAR, 'resources: [web.yaml]\npatches: [{path: a.yaml}]\n'],
  ['env file', 'A=hunter2\nB="x hunter2"\n', 'configMapGenerator: [{name: a, envs: [a.yaml]}]\n'],
])('no error or warning shows decrypted text, as a broken %s', async (_, text, kustomization) => {
  const files = { './': kustomization, 'a.yaml': ENCRYPTED, 'web.yaml': CLEAR.replaceAll(MARKER, 'a') };
  const property = fc.asyncProperty(slip, async ([apply, at, other]) => {
    const broken = apply(text, at, other);
    const host = { sops: { decrypt: async () => Buffer.from(broken) } };
    const request = { host, encryptedFiles: 'decrypt', settings: { sops: 'all' } };
    expect(await messages(files, request), broken).not.toContain(MARKER);
  });
  await fc.assert(property, { seed: 11, numRuns: 150, endOnFailure: true });
});
