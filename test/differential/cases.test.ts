import { describe, expect, test } from 'vitest';
import { apply, containerOf, deployment, inline, object, podOf, refusal, render, replace } from '../support/engine.js';

// The smallest form of each difference that was found. Each value is kustomize 5.8.1's, unless a warning says kept.

const compat = { settings: { compat: true } };
const configMap = (rest = {}) => object('ConfigMap', 'conf', rest);
const widget = (rest = {}) => object('Widget', 'app', rest, 'example.com/v1');
const patch = (value, target?) => ({ patch: typeof value === 'string' ? value : inline(value), target });
const plugin = (kind, fields) => inline(object(kind, 'plugin', fields, 'builtin'));
const give = (sourceValue, fieldPath, options = {}) => ({
  sourceValue,
  targets: [{ select: {}, fieldPaths: [fieldPath], options }],
});
const generated = (fields, literals = ['a=b']) =>
  render({ './': { configMapGenerator: [{ name: 'conf', literals }], ...fields } }, compat);
const layered = (objects, base, overlay) =>
  render(
    {
      'base/app.yaml': objects,
      'base/': { resources: ['app.yaml'], ...base },
      './': { resources: ['base'], ...overlay },
    },
    compat,
  );
const CONFIG_MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: conf}\n';

describe('a label that was added in several places', () => {
  const base = { commonLabels: { app: 'a' } };
  const places = ({ objects: [{ metadata, spec }] }) =>
    [metadata.labels, spec.selector.matchLabels, spec.template.metadata.labels].map(({ app }) => app);

  test('is still one value after it was overwritten in all', async () => {
    const labels = [{ pairs: { app: 'b' }, includeSelectors: true }, { pairs: { app: 'c' } }];
    expect(places(await layered([deployment('web')], base, { labels }))).toEqual(['c', 'c', 'c']);
  });

  test('takes the write of a patch that comes last by the names of the fields', async () => {
    const text = `
spec: {template: {metadata: {labels: {app: c}}}}
metadata: {name: web, labels: {app: b}}
apiVersion: apps/v1
kind: Deployment`;
    expect(places(await layered([deployment('web')], base, { patches: [patch(text)] }))).toEqual(['c', 'c', 'c']);
  });

  test('has the quotes of a place that had it before', async () => {
    const web = object('Deployment', 'web', { spec: { selector: { matchLabels: { app: '1' } } } }, 'apps/v1');
    const patches = [patch(deployment('web', {}, {}, { labels: { app: 2 } }))];
    expect(places(await layered([web], base, { patches }))).toEqual(['2', 'a', '2']);
  });

  test('takes a write of the ValueAddTransformer', async () => {
    const transformers = [
      plugin('ValueAddTransformer', { value: 'b', targets: [{ fieldPath: 'metadata/labels/app' }] }),
    ];
    expect(places(await layered([deployment('web')], base, { transformers }))).toEqual(['b', 'b', 'b']);
  });
});

describe('an annotation that was added in several places', () => {
  test.each([
    [{ nameReference: [{ kind: 'ConfigMap', fieldSpecs: [{ path: 'metadata/annotations/a' }] }] }, 'p-conf'],
    [{ namePrefix: [{ path: 'metadata/annotations/a' }] }, 'p-conf'],
    [{ namespace: [{ path: 'metadata/annotations/a' }] }, 'shop'],
    [{ images: [{ path: 'metadata/annotations/a' }] }, 'conf:2'],
  ])('changes in all by the field spec %j', async (configuration, value) => {
    const images = [{ name: 'conf', newTag: '2' }];
    const { of } = await render({
      'base/app.yaml': [deployment('web'), configMap()],
      'base/': { resources: ['app.yaml'], commonAnnotations: { a: 'conf' } },
      'fields.yaml': configuration,
      './': { resources: ['base'], configurations: ['fields.yaml'], namePrefix: 'p-', namespace: 'shop', images },
    });
    expect(of('Deployment').spec.template.metadata.annotations).toEqual({ a: value });
  });

  test('has its vars filled once for each', async () => {
    const vars = [{ name: 'V', objref: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' } }];
    const { objects } = await apply([deployment('web')], { commonAnnotations: { a: '$$(V)' }, vars }, compat);
    expect(objects[0].metadata.annotations).toEqual({ a: 'web' });
  });

  test('is two values under buildMetadata', async () => {
    const { objects } = await apply([deployment('web')], {
      commonAnnotations: { a: 'old' },
      replacements: [give('new', 'metadata.annotations.a')],
      buildMetadata: ['managedByLabel'],
    });
    expect([objects[0].metadata.annotations.a, objects[0].spec.template.metadata.annotations.a]).toEqual([
      'new',
      'old',
    ]);
  });
});

describe("the annotations hold kustomize's notes", () => {
  test.each([null, { $patch: 'delete' }, { $patch: 'replace', a: 'b' }])(
    'so that a patch with annotations: %j takes the hash away',
    async (annotations) => {
      const { names, warnings } = await generated({ patches: [patch(configMap({ metadata: { annotations } }))] });
      expect(names).toEqual(['ConfigMap/conf']);
      expect(warnings).toEqual([expect.stringMatching(/^skipped: .* gets no hash/)]);
    },
  );

  test('so that a replacement of them all takes the hash away', async () => {
    const { names } = await generated({ replacements: [replace({ fieldPath: 'data' }, {}, 'metadata.annotations')] });
    expect(names).toEqual(['ConfigMap/conf']);
  });

  test('so that a patch can ask for a hash', async () => {
    const annotations = { 'internal.config.kubernetes.io/needsHashSuffix': 'enabled' };
    const { names } = await apply([configMap()], { patches: [patch(configMap({ metadata: { annotations } }))] });
    expect(names).toEqual(['ConfigMap/conf-6ct58987ht']);
  });

  test('so that a JSON patch of them all becomes the origin, and leaves the hash', async () => {
    const { objects } = await generated({
      patches: [patch([{ op: 'add', path: '/metadata/annotations', value: {} }], { kind: 'ConfigMap' })],
      buildMetadata: ['originAnnotations'],
    });
    expect(objects[0].metadata.name).toBe('conf-4h2mbtbbt6');
    expect(objects[0].metadata.annotations['config.kubernetes.io/origin']).toContain('kind: PatchTransformer');
  });

  test('so that a field spec finds them without create', async () => {
    const fields = { annotations: { a: 'b' }, fieldSpecs: [{ path: 'metadata/annotations' }] };
    const { objects } = await generated({ transformers: [plugin('AnnotationsTransformer', fields)] });
    expect(objects[0].metadata.annotations).toEqual({ a: 'b' });
  });
});

describe('a strategic merge patch', () => {
  test('that is inline loses the line end of its last block', async () => {
    const { objects } = await apply([configMap()], { patches: [patch(`${CONFIG_MAP}data:\n  a: |\n    text\n`)] });
    expect(objects[0].data).toEqual({ a: 'text' });
  });

  test('with $patch: replace at its top changes nothing, and warns', async () => {
    const patches = [patch(configMap({ $patch: 'replace', data: { c: 'd' } }))];
    const { objects, warnings } = await apply([configMap({ data: { a: 'b' } })], { patches });
    expect(objects[0].data).toEqual({ a: 'b' });
    expect(warnings).toEqual([expect.stringMatching(/^skipped: .*changes nothing/)]);
  });

  test("merges lists by its target's type, not by its own", async () => {
    const spec = { template: { spec: { containers: [{ name: 'old' }] } } };
    const { objects } = await apply([widget({ spec })], { patches: [patch(deployment('any'), { kind: 'Widget' })] });
    expect(podOf(objects[0]).containers.map(({ name }) => name)).toEqual(['main']);
  });

  test('drops the empty items of a merged list', async () => {
    const { objects } = await apply([deployment('web')], {
      patches: [patch(deployment('web', {}, { volumes: [{}] }))],
    });
    expect(podOf(objects[0]).volumes).toEqual([]);
  });

  test('with an item that lacks its key warns that kustomize would drop it from an empty list', async () => {
    const patches = [patch(deployment('web', {}, { volumes: [{ emptyDir: {} }] }))];
    const { objects, warnings } = await apply([deployment('web', {}, { volumes: [] })], { patches });
    expect(podOf(objects[0]).volumes).toEqual([{ emptyDir: {} }]);
    expect(warnings).toEqual([expect.stringMatching(/^kept: .*lacks name/)]);
  });

  test('with a directive for a list that the object lacks warns that kustomize would print it', async () => {
    const env = [{ $patch: 'replace' }, { name: 'A' }];
    const { objects, warnings } = await apply([deployment('web')], { patches: [patch(deployment('web', { env }))] });
    expect(containerOf(objects[0]).env).toEqual([{ name: 'A' }]);
    expect(warnings).toEqual([expect.stringMatching(/^kept: .*directive/)]);
  });
});

describe('a value keeps the quotes that kustomize gave it', () => {
  test.each([
    ['1', '0x1F', '0x1F'],
    ['1', '2024-01-02', '2024-01-02'],
    ['word', '0x1F', 31],
  ])('in a generator: %s, patched with %s', async (literal, written, value) => {
    const { objects } = await generated({ patches: [patch(`${CONFIG_MAP}data: {a: ${written}}`)] }, [`a=${literal}`]);
    expect(objects[0].data).toEqual({ a: value });
  });

  test('in an earlier patch', async () => {
    const patches = ['yes', '1e3'].map((written) => patch(`${CONFIG_MAP}data: {a: ${written}}`));
    expect((await apply([configMap()], { patches }, compat)).objects[0].data).toEqual({ a: '1e3' });
  });

  test('when a patch passed over a field that a replacement made', async () => {
    const base = { replacements: [give('~', 'data.a', { create: true })] };
    expect((await layered([configMap()], base, { patches: [patch(CONFIG_MAP)] })).objects[0].data).toEqual({ a: '~' });
  });
});

describe('a replacement', () => {
  test('writes a tilde as a part', async () => {
    const replacements = [give('~', 'data.a', { delimiter: '.' })];
    expect((await apply([configMap({ data: { a: 'x.y' } })], { replacements })).objects[0].data).toEqual({ a: '~.y' });
  });

  test('creates an empty string in a JSON file', async () => {
    const replacements = [give('', 'data.a', { create: true })];
    const { objects } = await render({
      'app.json': JSON.stringify(configMap()),
      './': { resources: ['app.json'], replacements },
    });
    expect(objects[0].data).toEqual({ a: '' });
  });

  test('decides the type of an image that an entry of images matched', async () => {
    const replacements = [give('1', 'spec.template.spec.containers.0.image')];
    const { objects } = await apply(
      [deployment('web', { image: 'web' })],
      { images: [{ name: 'web' }], replacements },
      compat,
    );
    expect(containerOf(objects[0]).image).toBe(1);
  });

  test('finds a cluster-wide source in the namespace default', async () => {
    const role = object('ClusterRole', 'reader', { copy: 'x' }, 'rbac.authorization.k8s.io/v1');
    const { objects } = await apply([role], { replacements: [replace({ namespace: 'default' }, {}, 'copy')] });
    expect(objects[0].copy).toBe('reader');
  });

  test('may put text into a number that a generator then merges', async () => {
    const overlay = { configMapGenerator: [{ name: 'conf', behavior: 'merge' }] };
    const { objects } = await layered(
      [configMap({ data: { a: 1 } })],
      { replacements: [give('text', 'data.a')] },
      overlay,
    );
    expect(objects[0].data).toEqual({ a: 'text' });
  });

  test.each([
    ['port: 80', 'port', 'port: !!int text'],
    ['{"port": 80}', 'port', '{"port": 80}'],
    ['inner: "port: 80"', 'inner.port', 'inner: "port: 80"'],
  ])('warns when text does not reach %s', async (doc, path, after) => {
    const replacements = [give('text', `data.doc.${path}`)];
    const { objects, warnings } = await apply([configMap({ data: { doc } })], { replacements });
    expect(objects[0].data.doc).toBe(after);
    expect(warnings).toContainEqual(expect.stringMatching(/^skipped: /));
  });

  test("leaves a literal's quotes out of embedded text", async () => {
    const replacements = [replace({ fieldPath: 'data.a' }, {}, 'data.doc.map')];
    const { objects } = await generated({ replacements }, ["a='word'", 'doc=map: {}']);
    expect(objects[0].data.doc).toBe('map: word');
  });
});

test("a subject's namespace is a current one unless an object that the binding can see began there", async () => {
  const subjects = [{ kind: 'ServiceAccount', name: 'db', namespace: 'default' }];
  const binding = object(
    'RoleBinding',
    'web',
    { metadata: { namespace: 'two' }, subjects },
    'rbac.authorization.k8s.io/v1',
  );
  const { of } = await render({
    'base/app.yaml': [object('ServiceAccount', 'db', { metadata: { namespace: 'two' } })],
    'base/': { resources: ['app.yaml'], namespace: 'default', namePrefix: 'p-' },
    'app.yaml': [binding, widget()],
    './': { resources: ['base', 'app.yaml'] },
  });
  expect(of('RoleBinding').subjects[0].name).toBe('p-db');
});

test('a tagSuffix warns whenever kustomize would add it twice', async () => {
  const images = [{ name: 'example.com/web', newName: 'example.com/web', tagSuffix: '-slim' }];
  const { objects, warnings } = await apply([deployment('web')], { images });
  expect(containerOf(objects[0]).image).toBe('example.com/web:1-slim');
  expect(warnings).toEqual([expect.stringMatching(/^kept: tagSuffix/)]);
});

test.each([
  ['warns that kustomize drops the built-in one', ['base'], [expect.stringMatching(/^kept: .*built-in schema/)]],
  ['joins the built-in one after a custom resource', ['widget.yaml', 'base'], []],
])('a schema in a base %s', async (_, resources, expected) => {
  const { of, warnings } = await render({
    'widget.yaml': [widget()],
    'base/app.yaml': [deployment('web')],
    'base/schema.json': '{"definitions": {}}',
    'base/': { resources: ['app.yaml'], openapi: { path: 'schema.json' } },
    './': { resources, patches: [patch(deployment('web', { name: 'side' }))] },
  });
  expect(podOf(of('Deployment')).containers.map(({ name }) => name)).toEqual(['side', 'main']);
  expect(warnings).toEqual(expected);
});

describe('a replacement that creates or overwrites', () => {
  const copy = (fieldPath, ...fieldPaths) => ({
    source: { kind: 'Widget', fieldPath },
    targets: [{ select: { kind: 'Widget' }, fieldPaths, options: { create: true } }],
  });
  const copied = async (file, ...replacements) => (await apply(file, { replacements }, compat)).of('Widget');

  test('makes an empty text a null, except inside brackets', async () => {
    const file = 'kind: Widget\nmetadata: {name: w}\nnone: ""\nblock:\n  k: v\nempty: {}\nflow: [{k: v}]\n';
    expect(await copied(file, copy('none', 'block.a', 'empty.a.b', 'flow.0.a'))).toMatchObject({
      block: { a: null },
      empty: { a: { b: '' } },
      flow: [{ a: '' }],
    });
  });

  test('makes the empty values of a map empty texts inside brackets', async () => {
    const file = 'kind: Widget\nmetadata: {name: w}\nfrom:\n  none:\nblock:\n  k: v\nflow: {k: v}\n';
    const { block, flow } = await copied(file, copy('from', 'block.a', 'flow.a'));
    expect([block.a, flow.a]).toEqual([{ none: null }, { none: '' }]);
  });

  test('keeps a field for fractions through a whole number', async () => {
    const file = [widget({ whole: 2, half: 0.5, share: 1.5 })];
    expect((await copied(file, copy('whole', 'share'), copy('half', 'share'))).share).toBe(0.5);
  });

  test('takes the item of a list to be in brackets', async () => {
    const list = { kind: 'WidgetList', items: [widget({ none: '' })] };
    expect((await copied([list], copy('none', 'a'))).a).toBe('');
  });

  test("keeps a field's type through a value that did not fit", async () => {
    const file = [widget({ word: 'db', digits: '012', count: 1 })];
    expect((await copied(file, copy('word', 'count'), copy('digits', 'count'))).count).toBe(10);
  });

  test('stays with the item that it read when its filter comes to fit another', async () => {
    const ports = [80, 443].map((port) => ({ name: 'dns', port }));
    expect((await copied([widget({ ports })], copy('ports.[name=dns].port', 'ports.0.name', 'a'))).a).toBe(80);
  });

  test('keeps its value when it overwrites the parent of its source', async () => {
    const file = [widget({ top: { b: { b: { b: 'x' } } } })];
    expect((await copied(file, copy('top.b', 'top', 'a'))).a).toEqual({ b: { b: 'x' } });
  });
});

test.each([
  ['an object', undefined, 'one\n\n two\n', ''],
  ['a List', 'List', 'one\n\n two\n', ''],
  ['a list of one kind', 'WidgetList', 'one\n two\n', null],
])(
  'a > block and an empty value in %s are as after printing, but for its own annotations',
  async (_, kind, a, none) => {
    const block = (indent) => ['a: >', '  one', '   two'].map((line) => indent + line).join('\n');
    const text = `kind: Widget\nmetadata:\n  name: w\n  annotations:\n${block('    ')}\nspec:\n${block('  ')}\nflow: {none: }\n`;
    const file = kind ? `kind: ${kind}\nitems:\n- ${text.replaceAll('\n', '\n  ')}` : text;
    expect((await apply(file, {})).objects).toMatchObject([
      { metadata: { annotations: { a: 'one\n two\n' } }, spec: { a }, flow: { none } },
    ]);
  },
);

test.each([
  ['{}', null],
  ['{a: b}', ''],
  ['\n  list: [a]', ''],
  ['\n  list:\n  - a', null],
])("a patch's empty list item in the spec %j becomes %j", async (spec, item) => {
  const head = 'kind: Widget\nmetadata:\n  name: w\nspec: ';
  const { objects } = await apply(`${head}${spec}\n`, { patches: [patch(`${head}\n  list:\n  -\n`)] }, compat);
  expect(objects[0].spec.list).toEqual([item]);
});

test('a port without its protocol is added, not deleted, where there are no ports', async () => {
  const ports = [
    { containerPort: 443, $patch: 'delete' },
    { containerPort: 53, protocol: 'TCP' },
  ];
  const { objects, warnings } = await apply(
    [deployment('web')],
    { patches: [patch(deployment('web', { ports }))] },
    compat,
  );
  expect(containerOf(objects[0]).ports).toEqual([{ containerPort: 443 }, ports[1]]);
  expect(warnings).toEqual([expect.stringContaining('is added in place of deleting')]);
});

test('the overlapping field specs of two components give one prefix', async () => {
  const files = (name, spec) => ({
    [`${name}/`]: { kind: 'Component', configurations: ['specs.yaml'] },
    [`${name}/specs.yaml`]: { namePrefix: [{ path: 'copy', ...spec }] },
  });
  const top = { resources: ['app.yaml'], components: ['any', 'one'], namePrefix: 'p-' };
  const tree = { './': top, 'app.yaml': widget({ copy: 'x' }), ...files('any'), ...files('one', { kind: 'Widget' }) };
  expect((await render(tree, compat)).objects[0].copy).toBe('p-x');
});

test('a merge gives an object from a file no annotations to write into', async () => {
  const annotate = plugin('AnnotationsTransformer', {
    annotations: { a: 'b' },
    fieldSpecs: [{ path: 'metadata/annotations' }],
  });
  const fields = { configMapGenerator: [{ name: 'conf', behavior: 'merge' }], transformers: [annotate] };
  expect((await apply([configMap()], fields, compat)).objects).toEqual([configMap()]);
});

test.each(['replace', 'merge'])('an item stays when both it and its list say %s', async ($patch) => {
  const volumes = [{ $patch }, { name: 'b', $patch }];
  const patches = [patch(deployment('web', {}, { volumes }))];
  const { objects, warnings } = await apply([deployment('web', {}, { volumes: [] })], { patches }, compat);
  expect(podOf(objects[0]).volumes).toEqual([{ name: 'b' }]);
  expect(warnings).toEqual([expect.stringMatching(/^kept: /)]);
});

test('a field spec with a wildcard is refused', async () => {
  const prefix = plugin('PrefixSuffixTransformer', { prefix: 'p-', fieldSpecs: [{ path: 'data/*' }] });
  expect(await refusal(apply([configMap({ data: { a: 'b' } })], { transformers: [prefix] }))).toContain('has a *');
});

test('a JSON patch takes an object out of its brackets', async () => {
  const patches = [patch('[{"op": "add", "path": "/none", "value": ""}]', {})];
  const replacements = [replace({ fieldPath: 'none' }, {}, 'made', { create: true })];
  expect((await apply(JSON.stringify(widget()), { patches, replacements }, compat)).objects[0].made).toBeNull();
});

test("a value that was copied over a null outlasts a generator's merge", async () => {
  const merge = { configMapGenerator: [{ name: 'conf', behavior: 'merge' }] };
  const { objects, warnings } = await layered(
    [configMap({ data: { a: null } })],
    { replacements: [give('x', 'data.a')] },
    merge,
  );
  expect(objects[0].data).toEqual({ a: 'x' });
  expect(warnings).toEqual([expect.stringMatching(/^kept: /)]);
});

test('a replacement creates a field below a null', async () => {
  const { objects, warnings } = await apply(
    [widget({ a: null })],
    { replacements: [give('x', 'a.b', { create: true })] },
    compat,
  );
  expect(objects[0].a).toEqual({ b: 'x' });
  expect(warnings).toEqual([expect.stringMatching(/^kept: /)]);
});

test('a value is added to a null as to a path', async () => {
  const add = plugin('ValueAddTransformer', { value: 'x', targets: [{ fieldPath: 'path', filePathPosition: 2 }] });
  expect((await apply([widget({ path: null })], { transformers: [add] }, compat)).objects[0].path).toBe('null/x');
});

test("a generator's brackets are not its object's", async () => {
  const replacements = inline({ replacements: [give('', 'data.made', { create: true })] });
  const { objects } = await render(
    { './': `configMapGenerator: [{name: conf, literals: [a=b]}]\n${replacements}` },
    compat,
  );
  expect(objects[0].data).toEqual({ a: 'b', made: null });
});

test('a label that is set to the text that it has becomes a string for later writes', async () => {
  const { objects } = await layered(
    [configMap({ data: { count: '80' } })],
    { replacements: [give('web', 'metadata.labels.app', { create: true })] },
    { commonLabels: { app: 'web' }, replacements: [replace({ fieldPath: 'data.count' }, {}, 'metadata.labels.app')] },
  );
  expect(objects[0].metadata.labels).toEqual({ app: '80' });
});

test('a text with a tab has quotes after a JSON patch', async () => {
  const fields = {
    patches: [patch('[{"op": "add", "path": "/spec/replicas", "value": "a\\tb"}]', {})],
    replicas: [{ name: 'web', count: 2 }],
  };
  expect((await apply([deployment('web')], fields, compat)).objects[0].spec.replicas).toBe('2');
});

test('a lone = that a JSON patch wrote does not make a later number text', async () => {
  const patches = [{ patch: '[{"op":"add","path":"/spec/replicas","value":"="}]', target: {} }];
  const { objects } = await apply([deployment('web')], { patches, replicas: [{ name: 'web', count: 2 }] }, compat);
  expect(objects[0].spec.replicas).toBe(2);
});

test('a JSON patch that moves the annotations away takes the origin with them', async () => {
  const patches = [{ patch: '- {op: move, from: /metadata/annotations, path: /extra}', target: {} }];
  const { objects } = await apply([widget()], { patches, buildMetadata: ['originAnnotations'] }, compat);
  expect(JSON.stringify(objects[0].metadata)).not.toContain('app.yaml');
});
