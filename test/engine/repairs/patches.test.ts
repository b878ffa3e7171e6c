import { describe, expect, test } from 'vitest';
import { apply, containerOf, deployment, inline, object, podOf, render } from '../../support/engine.js';
import { bothWays, named, repairsNamed } from '../../support/repairs.js';

const patching = (patch, target?) => ({ patches: [{ patch: inline(patch), target }] });
const podPatch = (pod) => patching(object('Deployment', 'web', { spec: { template: { spec: pod } } }, 'apps/v1'));
const containerPatch = (container) => podPatch({ containers: [{ name: 'main', ...container }] });
const namesOf = (items) => items.map(({ name }) => name).join(' ');
const service = (ports, metadata = {}) => object('Service', 'web', { metadata, spec: { ports } });

describe('list-order', () => {
  const web = deployment('web', {}, { initContainers: named('a b c'), volumes: named('a b') });

  test.each([
    ['c', 'c a b', 'a b c', true],
    ['b new', 'b new a c', 'a b new c', true],
    ['new', 'new a b c', 'new a b c', false],
    ['c b a', 'c b a', 'c b a', false],
  ])('a patch of the init containers %s', async (patched, asKustomize, repaired, warns) => {
    const { off, on } = await bothWays('list-order', [web], podPatch({ initContainers: named(patched) }));
    expect(namesOf(podOf(off.objects[0]).initContainers)).toBe(asKustomize);
    expect(namesOf(podOf(on.objects[0]).initContainers)).toBe(repaired);
    expect(repairsNamed(off)).toEqual(warns ? ['list-order'] : []);
  });

  test('a volume that moves is no cause for a warning', async () => {
    expect((await apply([web], podPatch({ volumes: named('b') }))).warnings).toEqual([]);
  });

  test('a new variable comes after those that it refers to', async () => {
    const base = deployment('web', { env: named('HOST PORT LAST') });
    const env = [{ name: 'URL', value: '$(HOST):$(PORT) $$(LAST)' }];
    const { off, on } = await bothWays('list-order', [base], containerPatch({ env }));
    expect(repairsNamed(off)).toEqual(['list-order']);
    expect(namesOf(containerOf(on.objects[0]).env)).toBe('HOST PORT URL LAST');
  });
});

test('port-protocol lets a patch change and delete the TCP port, and leaves the UDP one', async () => {
  const ports = [80, 81].map((port) => ({ port, protocol: 'TCP' })).concat({ port: 81, protocol: 'UDP' });
  const patch = service([
    { port: 80, targetPort: 3000 },
    { port: 81, $patch: 'delete' },
  ]);
  const { off, on } = await bothWays('port-protocol', [service(ports)], patching(patch));
  expect(repairsNamed(off)).toEqual(['port-protocol']);
  expect(on.objects[0].spec.ports).toEqual([{ ...ports[0], targetPort: 3000 }, ports[2]]);
});

test('repeated-items keeps both names of a port, and patches the one that is named', async () => {
  const ports = named('web stats').map((port) => ({ ...port, containerPort: 80 }));
  const patch = containerPatch({ ports: [{ ...ports[1], hostPort: 8 }] });
  const { off, on } = await bothWays('repeated-items', [deployment('web', { ports })], patch);
  expect(containerOf(off.objects[0]).ports).toHaveLength(1);
  expect(repairsNamed(off)).toEqual(['repeated-items']);
  expect(containerOf(on.objects[0]).ports).toEqual([ports[0], { ...ports[1], hostPort: 8 }]);
});

test('patch-replace replaces one item, and a whole object but for its identity', async () => {
  const web = deployment('web', {}, { volumes: [{ name: 'a', emptyDir: {} }] });
  const item = await bothWays(
    'patch-replace',
    [web],
    podPatch({ volumes: [{ name: 'a', $patch: 'replace', nfs: {} }] }),
  );
  expect(repairsNamed(item.off)).toEqual(['patch-replace']);
  expect(podOf(item.on.objects[0]).volumes).toEqual([{ name: 'a', nfs: {} }]);
  const patch = object('ConfigMap', 'any', { $patch: 'replace', data: { b: 'c' } });
  const whole = await bothWays('patch-replace', [object('ConfigMap', 'c', { data: { a: 'b' } })], patching(patch, {}));
  expect(whole.on.objects).toEqual([object('ConfigMap', 'c', { data: { b: 'c' } })]);
});

test('patch-delete takes items out of a list without merge keys, by name or by their fields', async () => {
  const rules = (items) => object('Rules', 'r', { rules: items }, 'example.com/v1');
  const base = rules([{ name: 'a', x: 1 }, { name: 'b', x: 2 }, { key: 'c' }, { key: 'd' }]);
  const patch = rules([
    { name: 'a', $patch: 'delete' },
    { key: 'c', $patch: 'delete' },
    { name: 'b', y: 3 },
  ]);
  const { off, on } = await bothWays('patch-delete', [base], patching(patch));
  expect(off.objects).toEqual([patch]);
  expect(repairsNamed(off)).toEqual(['patch-delete']);
  expect(on.objects[0].rules).toEqual([{ name: 'b', x: 2, y: 3 }, { key: 'd' }]);
});

test('null-labels deletes a label in a patch with a target', async () => {
  const patch = patching(service(undefined, { labels: { a: null, c: 1 } }), { kind: 'Service' });
  const { off, on } = await bothWays('null-labels', [service([], { labels: { a: 'x', b: 'y' } })], patch);
  expect(off.objects[0].metadata.labels.a).toBe('null');
  expect(on.objects[0].metadata.labels).toEqual({ b: 'y', c: '1' });
});

test("empty-keys keeps a key without a value, and warns only where it is among a chart's values", async () => {
  const release = 'kind: HelmRelease\nmetadata:\n  name: r\n  labels:\nspec:\n  values:\n    probe:\n';
  const patch = patching({ kind: 'HelmRelease', metadata: { name: 'r' }, spec: { a: 1 } });
  const { off, on } = await bothWays('empty-keys', release, patch);
  expect(off.objects[0].spec.values).toEqual({});
  expect(off.warnings).toHaveLength(1);
  expect(on.objects[0].spec.values).toEqual({ probe: null });
});

test('replaced-annotations keeps the hash of an object whose annotations are replaced', async () => {
  const patch = object('ConfigMap', 'c', { metadata: { annotations: { $patch: 'replace', a: 'b' } } });
  const kustomization = { configMapGenerator: [{ name: 'c', literals: ['a=b'] }], ...patching(patch) };
  const { off, on } = await bothWays('replaced-annotations', [], kustomization);
  expect([off.names, on.names]).toEqual([['ConfigMap/c'], ['ConfigMap/c-4h2mbtbbt6']]);
});

test('kubectl-directives work by default, and are printed under compat', async () => {
  const web = deployment(
    'web',
    {},
    { volumes: [{ name: 'a', emptyDir: {} }, ...named('b')] },
    { finalizers: ['x', 'y'] },
  );
  const pod = {
    '$setElementOrder/volumes': named('b a'),
    volumes: [{ name: 'a', $retainKeys: ['name', 'nfs'], nfs: {} }],
  };
  const metadata = { '$deleteFromPrimitiveList/finalizers': ['x'] };
  const patch = patching(object('Deployment', 'web', { metadata, spec: { template: { spec: pod } } }, 'apps/v1'));
  const [patched] = (await apply([web], patch)).objects;
  expect(podOf(patched).volumes).toEqual([{ name: 'b' }, { name: 'a', nfs: {} }]);
  expect(patched.metadata).toEqual({ name: 'web', finalizers: ['y'] });
  const asKustomize = await apply([web], patch, { settings: { compat: true } });
  expect(asKustomize.text).toContain('$retainKeys');
  expect(repairsNamed(asKustomize)).toEqual(['kubectl-directives']);
});

describe('a repeated key', () => {
  const map = object('ConfigMap', 'c', { data: { a: 'old' } });
  const head = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n';

  test('counts first in a merge patch, and last in its annotations and in a JSON patch, as in kustomize', async () => {
    const { objects, warnings } = await apply([map], {
      patches: [
        { patch: `${head}  annotations: {a: one, a: two}\ndata: {a: one, a: two}` },
        { patch: '[{op: add, path: /data/b, value: one, value: two}]', target: {} },
      ],
    });
    expect(objects[0]).toMatchObject({ metadata: { annotations: { a: 'two' } }, data: { a: 'one', b: 'two' } });
    expect(warnings).toHaveLength(3);
  });

  const twice = (field) => `  ${field}: {a: one, b: one}\n  ${field}: {b: two, c: two}\n`;
  const joined = { a: 'one', b: 'one', c: 'two' };

  test("joins an object's two maps of annotations, as in kustomize", async () => {
    const { objects, warnings } = await apply(head + twice('annotations'), {});
    expect(objects[0].metadata.annotations).toEqual(joined);
    expect(warnings).toEqual([expect.stringContaining('The two are joined')]);
    const blank = await apply(`${head}  annotations:\n  annotations: {a: b}\n  annotations:\n`, {});
    expect(blank.objects[0].metadata.annotations).toEqual({ a: 'b' });
    await expect(apply(head + twice('labels'), {})).rejects.toThrow('the key labels is repeated');
  });

  test.each(['labels', 'annotations'])("joins a patch's two maps of %s only if it has a target", async (field) => {
    const patched = async (entry) =>
      (await apply([map], { patches: [{ patch: head + twice(field), ...entry }] })).objects[0].metadata[field];
    expect([await patched({ target: {} }), await patched({})]).toEqual([joined, { a: 'one', b: 'one' }]);
  });

  test("may be a patch's apiVersion", async () => {
    const { objects } = await apply([map], { patches: [{ patch: `apiVersion: v1\n${head}data: {a: new}` }] });
    expect(objects[0].data).toEqual({ a: 'new' });
  });

  test('in a file of replacements is refused, except under compat', async () => {
    const files = {
      './': { resources: ['c.yaml'], replacements: [{ path: 'r.yaml' }] },
      'c.yaml': map,
      'r.yaml': 'sourceValue: one\nsourceValue: two\ntargets: [{select: {}, fieldPaths: [data.a]}]',
    };
    await expect(render(files)).rejects.toThrow('the key sourceValue is repeated');
    expect((await render(files, { settings: { compat: true } })).objects[0].data).toEqual({ a: 'two' });
  });

  test('is refused in a resource, and where it shows that a --- is missing between two patches', async () => {
    await expect(apply(`${head}data: {a: b, a: c}`, {})).rejects.toThrow('the key a is repeated');
    await expect(apply([map], { patches: [{ patch: head + head }] })).rejects.toThrow('apiVersion is repeated');
  });
});

test('list-order keeps a variable that the patch does not name behind one that moves', async () => {
  const env = [{ name: 'HOST' }, { name: 'URL', value: '$(HOST)' }, { name: 'ZONE' }];
  const patch = patching(deployment('web', { env: [{ name: 'HOST', value: '$(ZONE)' }] }));
  const { on } = await bothWays('list-order', [deployment('web', { env })], patch);
  expect(containerOf(on.objects[0]).env.map(({ name }) => name)).toEqual(['ZONE', 'HOST', 'URL']);
});

test("list-order is named when a patch lists two of the object's variables in a harmful order", async () => {
  const env = [{ name: 'HOST' }, { name: 'URL', value: '$(HOST)' }];
  const patch = patching(deployment('web', { env: env.toReversed() }));
  expect(repairsNamed((await bothWays('list-order', [deployment('web', { env })], patch)).off)).toEqual(['list-order']);
});
