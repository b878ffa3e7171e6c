import { describe, expect, it } from 'vitest';
import { component, containerOf, deployment, inline, object, refusal, render, replace } from '../support/engine.js';

const local = (value, more = {}) => ({
  name: 'values',
  literals: [`tag=${value}`],
  options: { annotations: { 'config.kubernetes.io/local-config': 'true' } },
  ...more,
});
const useTag = replace(
  { name: 'values', fieldPath: 'data.tag' },
  { kind: 'Deployment' },
  'spec.template.spec.containers.0.image',
);
const branches = (top, blue, green, container = {}) => ({
  './': { resources: ['blue', 'green'], ...top },
  'blue/': { resources: ['web.yaml'], ...blue },
  'blue/web.yaml': deployment('blue', container),
  'green/': { resources: ['web.yaml'], ...green },
  'green/web.yaml': deployment('green', container),
});
const holding = (value) => ({ configMapGenerator: [local(value)] });
const images = async (files) => (await render(files)).objects.map((one) => containerOf(one).image);

describe('local objects', () => {
  it('serve each branch that uses one component', async () => {
    const uses = { components: ['../tag'] };
    expect(
      await images({ ...branches({}, uses, uses), 'tag/': component({ ...holding('c'), replacements: [useTag] }) }),
    ).toEqual(['c', 'c']);
  });

  it('may be read by a parent when the copies agree', async () => {
    expect(await images(branches({ namespace: 'shop', replacements: [useTag] }, holding('a'), holding('a')))).toEqual([
      'a',
      'a',
    ]);
  });

  it('are both named when they disagree', async () => {
    const message = await refusal(render(branches({ replacements: [useTag] }, holding('a'), holding('b'))));
    expect(message).toMatch(/disagree on data.tag: .*blue\/kustomization.yaml.*green\/kustomization.yaml/);
  });

  it("give way to the parent's own copy", async () => {
    expect(await images(branches({ ...holding('own'), replacements: [useTag] }, holding('a'), holding('b')))).toEqual([
      'own',
      'own',
    ]);
  });

  it('all take a merge from the parent', async () => {
    const top = { configMapGenerator: [local('merged', { behavior: 'merge' })], replacements: [useTag] };
    expect(await images(branches(top, holding('a'), holding('b')))).toEqual(['merged', 'merged']);
  });

  it("give each branch's references its own hash", async () => {
    const container = { envFrom: [{ configMapRef: { name: 'values' } }] };
    const references = async (...values) =>
      (await render(branches({}, ...values.map(holding), container))).objects.map(
        (one) => containerOf(one).envFrom[0].configMapRef.name,
      );
    const [[a], [b]] = [await references('a', 'a'), await references('b', 'b')];
    expect(a).not.toBe(b);
    expect(await references('a', 'b')).toEqual([a, b]);
  });

  it('collide once a patch has made them real', async () => {
    const patch = '[{"op": "remove", "path": "/metadata/annotations"}]';
    const message = await refusal(
      render(branches({ patches: [{ target: { name: 'values' }, patch }] }, holding('a'), holding('a'))),
    );
    expect(message).toContain('is also defined at blue/kustomization.yaml');
  });

  it('leave a merge to the real object of their name', async () => {
    const real = { configMapGenerator: [{ name: 'values', literals: ['tag=real'] }] };
    const merging = { configMapGenerator: [{ name: 'values', behavior: 'merge', literals: ['more=1'] }] };
    const { of } = await render(branches(merging, holding('blue'), real));
    expect(of('ConfigMap').data).toEqual({ tag: 'real', more: '1' });
  });

  it("serve a parent's var when they agree", async () => {
    const objref = { apiVersion: 'v1', kind: 'ConfigMap', name: 'values' };
    const top = { vars: [{ name: 'TAG', objref, fieldref: { fieldPath: 'data.tag' } }] };
    const files = (green) => branches(top, holding('a'), holding(green), { args: ['$(TAG)'] });
    expect(containerOf((await render(files('a'))).objects[0]).args).toEqual(['a']);
    expect(await refusal(render(files('b')))).toContain('local copies that disagree on data.tag');
  });

  it('serve a component from its own component, not from that of the one before it', async () => {
    const files = {
      './': { resources: ['web.yaml'], components: ['first', 'second'] },
      'web.yaml': deployment('web'),
      'values/': component({ resources: ['values.yaml'] }),
      'values/values.yaml': object('ConfigMap', 'values', { metadata: local().options, data: { tag: 'shared' } }),
      'first/': component({
        components: ['../values'],
        patches: [{ patch: inline(object('ConfigMap', 'values', { data: { tag: 'first' } })) }],
      }),
      'second/': component({ components: ['../values'], replacements: [useTag] }),
    };
    expect(await images(files)).toEqual(['shared']);
  });

  it('are told apart by their branches when they come from one component', async () => {
    const uses = { components: ['../tag'] };
    const changes = { ...uses, patches: [{ patch: inline(object('ConfigMap', 'values', { data: { tag: 'b' } })) }] };
    const files = { ...branches({ replacements: [useTag] }, uses, changes), 'tag/': component(holding('a')) };
    expect(await refusal(render(files))).toMatch(/through kustomization.yaml:2.*through kustomization.yaml:3/);
  });
});

describe('a real object in an overlay', () => {
  const placeholder = object('ConfigMap', 'values', {
    metadata: { annotations: { 'config.kubernetes.io/local-config': 'true' } },
    data: { tag: 'local', only: 'here' },
  });
  const overlaid = (base, container) =>
    render({
      './': { resources: ['base'], configMapGenerator: [{ name: 'values', literals: ['tag=real'] }] },
      'base/': { resources: ['app.yaml'], ...base },
      'base/app.yaml': [placeholder, deployment('web', container)],
    });

  it("gives a base's var its value, if it has the field", async () => {
    const objref = { apiVersion: 'v1', kind: 'ConfigMap', name: 'values' };
    const vars = ['tag', 'only'].map((name) => ({ name, objref, fieldref: { fieldPath: `data.${name}` } }));
    const { of } = await overlaid({ vars }, { args: ['$(tag)', '$(only)'] });
    expect(containerOf(of('Deployment')).args).toEqual(['real', 'here']);
  });

  it('gets a warning when a prefix keeps a reference with the local one', async () => {
    const container = { envFrom: [{ configMapRef: { name: 'values' } }] };
    expect((await overlaid({}, container)).warnings).toEqual([]);
    const { warnings } = await overlaid({ namePrefix: 'b-' }, container);
    expect(warnings).toEqual([expect.stringContaining('refers to the local ConfigMap b-values')]);
  });

  it('gets a warning when affixes keep a reference from both', async () => {
    const { warnings } = await render({
      './': { resources: ['base'], configMapGenerator: [{ name: 'values', literals: ['tag=real'] }] },
      'base/': { resources: ['local', 'app.yaml'], namePrefix: 'b-' },
      'base/app.yaml': [deployment('web', { envFrom: [{ configMapRef: { name: 'values' } }] })],
      'base/local/': { resources: ['values.yaml'], nameSuffix: '-l' },
      'base/local/values.yaml': [placeholder],
    });
    expect(warnings).toEqual([expect.stringContaining('does not follow ConfigMap values-')]);
  });
});
