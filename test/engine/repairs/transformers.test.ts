import { describe, expect, test } from 'vitest';
import {
  apply,
  component,
  containerOf,
  deployment,
  inline,
  object,
  refusal,
  render,
  replace,
  withSettings,
} from '../../support/engine.js';
import { bothWays, named, repairsNamed } from '../../support/repairs.js';

const values = object('ConfigMap', 'values', { data: { host: 'new' } });
const HOST = { name: 'values', fieldPath: 'data.host' };
const ENV = 'spec.template.spec.containers.0.env';

test('the setting takes names from an annotation, and suggests the nearest', async () => {
  const web = [deployment('web', { image: 'web:1+a' })];
  const images = [{ name: 'web', newTag: '2' }];
  const { objects } = await apply(web, { images, ...withSettings({ repair: 'list-order, image-tags' }) });
  expect(containerOf(objects[0]).image).toBe('web:2');
  expect(await refusal(apply(web, withSettings({ repair: 'list-ordre' })))).toMatch(
    /kustomization.yaml:\d+: .*Did you mean list-order/s,
  );
});

test.each(['web:1+a', 'web:$TAG', 'web@sha512:00'])('image-tags finds %s', async (image) => {
  const { off, on } = await bothWays('image-tags', [deployment('web', { image })], {
    images: [{ name: 'web', newTag: '2' }],
  });
  expect([containerOf(off.objects[0]).image, containerOf(on.objects[0]).image]).toEqual([image, 'web:2']);
  expect(repairsNamed(off)).toEqual(['image-tags']);
});

test('exact-filters leaves longer names alone, unless no name is equal', async () => {
  const web = deployment('web', { env: named('HOST CACHE_HOST').map((one) => ({ ...one, value: 'old' })) });
  const filtered = (text) =>
    bothWays('exact-filters', [values, web], {
      replacements: [replace(HOST, { kind: 'Deployment' }, `${ENV}.[name=${text}].value`)],
    });
  const written = (build) => containerOf(build.of('Deployment')).env.map(({ value }) => value);
  const { off, on } = await filtered('HOST');
  expect([written(off), written(on), repairsNamed(off)]).toEqual([['new', 'new'], ['new', 'old'], ['exact-filters']]);
  const pattern = await filtered('OST');
  expect([written(pattern.on), pattern.off.warnings]).toEqual([['new', 'new'], []]);
});

test.each([
  ['with create', `${ENV}.[name=HOST].value`, { create: true }, ['CACHE_HOST=old', 'HOST=new', 'HOST=old']],
  ['below a *', 'spec.template.spec.containers.*.env.[name=HOST].value', {}, ['CACHE_HOST=old', 'HOST=new']],
])('exact-filters leaves a longer name alone in a list that lacks the item, %s', async (_, path, options, wanted) => {
  const containers = ['CACHE_HOST', 'HOST'].map((name) => ({ name, env: [{ name, value: 'old' }] }));
  const { off, on } = await bothWays('exact-filters', [values, deployment('web', {}, { containers })], {
    replacements: [replace(HOST, { kind: 'Deployment' }, path, options)],
  });
  const variables = on.of('Deployment').spec.template.spec.containers.flatMap(({ env }) => env);
  expect(variables.map(({ name, value }) => `${name}=${value}`)).toEqual(wanted);
  expect(repairsNamed(off)).toEqual(['exact-filters']);
});

test('foreign-selectors keeps a Service pointing at pods that the labels do not reach', async () => {
  const pods = object('Thing', 't', { spec: { template: { metadata: { labels: { app: 'a' } } } } });
  const service = object('Service', 's', { spec: { selector: { app: 'a' } } });
  const { on } = await bothWays('foreign-selectors', [pods, service], { commonLabels: { team: 'x' } });
  expect(on.of('Service').spec.selector).toEqual({ app: 'a' });
});

test('reject-both rejects only what has the kind and the label', async () => {
  const thing = (name, labels) => object('Thing', name, { metadata: { labels }, spec: 'old' });
  const target = { select: { kind: 'Thing' }, reject: [{ kind: 'Thing', labelSelector: 'a=b' }], fieldPaths: ['spec'] };
  const { off, on } = await bothWays('reject-both', [values, thing('a', { a: 'b' }), thing('b')], {
    replacements: [{ source: HOST, targets: [target] }],
  });
  expect(repairsNamed(off)).toEqual(['reject-both']);
  expect([on.of('Thing', 'a').spec, on.of('Thing', 'b').spec, off.of('Thing', 'b').spec]).toEqual([
    'old',
    'new',
    'old',
  ]);
});

test('embedded-text honours a delimiter, and writes below a wildcard', async () => {
  const thing = object('Thing', 't', { one: 'url: old/path', many: ['{"a":"old"}'] });
  const { off, on } = await bothWays('embedded-text', [values, thing], {
    replacements: [
      replace(HOST, { kind: 'Thing' }, 'one.url', { delimiter: '/' }),
      replace(HOST, { kind: 'Thing' }, 'many.*.a'),
    ],
  });
  expect(off.of('Thing')).toMatchObject({ one: 'url: new', many: ['{"a":"old"}'] });
  expect(on.of('Thing')).toMatchObject({ one: 'url: new/path', many: ['{"a":"new"}'] });
});

describe('foreign-selectors', () => {
  const labels = { labels: [{ pairs: { stage: 'qa' }, includeSelectors: true }] };
  const web = deployment('web');
  web.spec.template.metadata = { labels: { app: 'web' } };

  test('leaves the selectors of other pods, and follows those of its own', async () => {
    const peers = ['web', 'dns'].map((app) => ({ podSelector: { matchLabels: { app } } }));
    const policy = object('NetworkPolicy', 'p', { spec: { egress: [{ to: peers }] } }, 'networking.k8s.io/v1');
    const { off, on } = await bothWays('foreign-selectors', [web, policy], labels);
    expect(repairsNamed(off)).toEqual(['foreign-selectors']);
    const selectors = on.of('NetworkPolicy').spec.egress[0].to.map((peer) => peer.podSelector.matchLabels);
    expect(selectors).toEqual([{ app: 'web', stage: 'qa' }, { app: 'dns' }]);
    expect(on.of('Deployment')).toEqual(off.of('Deployment'));
  });

  test('gives a Service a selector unless it has Endpoints of its own', async () => {
    const services = ['web', 'far'].map((name) => object('Service', name, { spec: {} }));
    const { off, on } = await bothWays('foreign-selectors', [web, ...services, object('Endpoints', 'far')], labels);
    expect(off.warnings).toEqual([expect.stringContaining('Service far gets a selector')]);
    expect([on.of('Service', 'web').spec, on.of('Service', 'far').spec]).toEqual([{ selector: { stage: 'qa' } }, {}]);
  });
});

test("shared-labels keeps a write to an object's label out of its selector", async () => {
  const { off, on } = await bothWays('shared-labels', [values, deployment('web')], {
    commonLabels: { a: 'old' },
    replacements: [replace(HOST, { kind: 'Deployment' }, 'metadata.labels.a')],
  });
  expect([off, on].map((build) => build.of('Deployment').spec.selector.matchLabels.a)).toEqual(['new', 'old']);
});

test('folded-text adds no line break', async () => {
  const { off, on } = await bothWays('folded-text', 'kind: A\nmetadata: {name: a}\nx: >\n  a\n    b\n', {});
  expect([off.objects[0].x, on.objects[0].x]).toEqual(['a\n\n  b\n', 'a\n  b\n']);
});

test('merged-type keeps the type of a Secret, unless the generator gives one', async () => {
  const merging = (type) =>
    bothWays('merged-type', [object('Secret', 's', { type: 'kubernetes.io/tls' })], {
      secretGenerator: [{ name: 's', behavior: 'merge', literals: ['a=b'], type }],
    });
  const { off, on } = await merging(undefined);
  expect([off.objects[0].type, on.objects[0].type, repairsNamed(off)]).toEqual([
    'Opaque',
    'kubernetes.io/tls',
    ['merged-type'],
  ]);
  expect((await merging('Opaque')).on.objects[0].type).toBe('Opaque');
});

describe("a chart's objects", () => {
  const withChart = (printed, kustomization, settings = {}) =>
    render(
      { './': { helmCharts: [{ name: 'c' }], ...kustomization }, 'charts/c/values.yaml': 'a: 1\nb: 2\na: 3' },
      { settings, operator: { 'enable-helm': true }, host: { helm: { template: async () => Buffer.from(printed) } } },
    );
  const placed = object('ConfigMap', 'placed', { metadata: { namespace: 'theirs' }, data: { a: 'b' } });

  test('get the namespace with chart-namespace, unless they have one', async () => {
    const printed = [object('ConfigMap', 'bare'), placed].map(inline).join('---\n');
    const [off, on] = await Promise.all(
      [[], ['all']].map((repair) => withChart(printed, { namespace: 'ours' }, { repair })),
    );
    expect([off.of('ConfigMap', 'bare').metadata.namespace, repairsNamed(off)]).toEqual([
      undefined,
      ['chart-namespace'],
    ]);
    expect(on.objects.map(({ metadata }) => metadata.namespace)).toEqual(['ours', 'theirs']);
  });

  test("stay with their release under chart-namespace, if the chart's entry names a namespace", async () => {
    const printed = [object('ConfigMap', 'bare'), placed].map(inline).join('---\n');
    const fields = { namespace: 'ours', helmCharts: [{ name: 'c', namespace: 'theirs' }] };
    const { objects } = await withChart(printed, fields, { repair: ['chart-namespace'] });
    expect(objects.map(({ metadata }) => metadata.namespace)).toEqual(['theirs', 'theirs']);
  });

  test('take the merge of a generator of the same kustomization', async () => {
    const configMapGenerator = [{ name: 'placed', behavior: 'merge', literals: ['c=d'] }];
    const { objects } = await withChart(inline(placed), { namespace: 'theirs', configMapGenerator });
    expect(objects).toEqual([{ ...placed, data: { a: 'b', c: 'd' } }]);
  });

  test('may repeat a key, as its values may', async () => {
    const helmCharts = [{ name: 'c', valuesInline: { b: 4 } }];
    const { objects, warnings } = await withChart('kind: A\nmetadata: {name: a}\nx: 1\nx: 2', { helmCharts });
    expect([objects[0].x, warnings.length]).toEqual([2, 2]);
  });
});

test("a generator merges into a component's object, and still fails where there is none", async () => {
  const top = { configMapGenerator: [{ name: 'c', behavior: 'merge', literals: ['a=top'] }] };
  const part = component({ configMapGenerator: [{ name: 'c', literals: ['a=part', 'b=part'] }] });
  const { objects } = await render({ './': { ...top, components: ['part'] }, 'part/': part });
  expect(objects[0].data).toEqual({ a: 'top', b: 'part' });
  expect(await refusal(render({ './': top }))).toContain('kustomization.yaml:2: there is no ConfigMap c to merge');
});

describe('kustard/optional', () => {
  const entries = {
    images: [{ name: 'absent', newTag: '2' }],
    patches: [{ target: { kind: 'Absent' }, patch: '[{op: remove, path: /a}]' }],
  };
  const strictly = (optional) => apply([values], { ...entries, ...withSettings({ strict: true, optional }) });

  test('lets the entries that it names match nothing, and no others', async () => {
    expect((await strictly('absent, patches[0]')).warnings).toEqual([]);
    expect(await refusal(strictly('absent'))).toContain('matches no object');
    expect(await refusal(strictly('patches[0]'))).toContain('no container has the image absent');
  });

  test('refuses a name that is no entry', async () => {
    expect(await refusal(strictly('absnet'))).toContain('Did you mean absent?');
  });
});
