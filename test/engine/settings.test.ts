import { describe, expect, it } from 'vitest';
import { apply, deployment, inline, object, refusal, render, replace, withSettings } from '../support/engine.js';

describe('settings', () => {
  const quoted = (top, base, request) =>
    render(
      {
        './': { resources: ['base'], ...top },
        'base/': { configMapGenerator: [{ name: 'c', envs: ['e'] }], ...base },
        'base/e': 'A="x"',
      },
      request,
    ).then(({ objects }) => objects[0].data.A === '"x"');
  const [literal, unquote] = [{ 'env-files': 'literal' }, { 'env-files': 'unquote' }];

  it('go from the variable, over annotations from the top down, to the flag', async () => {
    expect(await quoted({}, {}, { defaults: literal })).toBe(true);
    expect(await quoted(withSettings(unquote), {}, { defaults: literal })).toBe(false);
    expect(await quoted(withSettings(unquote), withSettings(literal))).toBe(true);
    expect(await quoted({}, withSettings(literal), { settings: unquote })).toBe(false);
  });

  it('win over the defaults of compat', async () => {
    expect(await quoted(withSettings({ compat: true }), {})).toBe(true);
    expect(await quoted(withSettings({ compat: true }), withSettings(unquote))).toBe(false);
  });

  it.each([
    [{ 'name-traking': 'off' }, 'Did you mean kustard/name-tracking?'],
    [{ strict: 'maybe' }, 'must be true or false'],
    [{ 'enable-helm': true }, 'only the operator can set enable-helm'],
  ])('refuse the annotation %j', async (settings, message) =>
    expect(await refusal(quoted(withSettings(settings), {}))).toContain(message),
  );
});

describe('strict', () => {
  it.each([
    { patches: [{ target: { name: 'shoop' }, patch: '[{"op": "remove", "path": "/x"}]' }] },
    { replacements: [replace({ name: 'shop' }, { name: 'shoop' }, 'x')] },
    { images: [{ name: 'shoop', newTag: '2' }] },
  ])('turns the warning for %j into an error', async (fields) => {
    const app = [deployment('shop', { image: 'shop' })];
    expect((await apply(app, fields)).warnings).toEqual([expect.stringMatching(/^no-match: .*shoop/)]);
    expect(await refusal(apply(app, fields, { settings: { strict: true } }))).toMatch(
      /^kustomization.yaml:\d+: .*Did you mean shop\?/s,
    );
  });

  it('holds for the target of an empty patch', async () => {
    const patches = [{ patch: '[]', target: { name: 'nobody' } }];
    expect(await refusal(apply([deployment('web')], { patches }, { settings: { strict: true } }))).toContain(
      'matches no',
    );
  });
});

describe('substitute', () => {
  const request = {
    settings: { substitute: true },
    variables: new Map(Object.entries({ N: '5', EMPTY: '', TRICK: 'a: [b]' })),
  };
  const value = async (text) =>
    (await apply(`kind: Widget\nmetadata: {name: w}\nv: ${text}\n`, {}, request)).objects[0].v;

  it.each([
    ['${N}', 5],
    ['"${N}"', '5'],
    ['v${N}.${M:=0}', 'v5.0'],
    ['${M:=true}', true],
    ['${EMPTY:=x}', 'x'],
    ['${EMPTY}', ''],
    ['${M:=${N}}', 5],
    [`'\${M:={"a": {}}}!'`, '{"a": {}}!'],
    ['${TRICK}', 'a: [b]'],
    ['$${N} $N $(N) ${a.b}', '${N} $N $(N) ${a.b}'],
  ])('makes %s into %j', async (text, expected) => expect(await value(text)).toBe(expected));

  it("refuses an unset variable, and cannot see the process's own", async () => {
    expect(await refusal(value('${PATH}'))).toContain('app.yaml:3: the variable PATH is not set');
  });

  it('fills kustomizations, patches and generators, before the hash', async () => {
    const fields = (n) => ({
      namespace: `ns${n}`,
      images: [{ name: 'example.com/web', newTag: `v${n}` }],
      configMapGenerator: [{ name: 'c', literals: [`n=${n}`] }],
      patches: [{ patch: inline(deployment('web', { args: [`--n=${n}`] })) }],
    });
    expect((await apply([deployment('web')], fields('${N}'), request)).objects).toEqual(
      (await apply([deployment('web')], fields(5))).objects,
    );
  });

  it('leaves an object that opts out, and patches to it', async () => {
    const patch = inline(object('ConfigMap', 'c', { data: { b: '${B}' } }));
    const { objects } = await apply(
      [object('ConfigMap', 'c', { ...withSettings({ substitute: false }), data: { a: '${A}' } })],
      { patches: [{ patch }] },
      request,
    );
    expect(objects[0].data).toEqual({ a: '${A}', b: '${B}' });
  });

  it('refuses a default without its closing brace', async () => {
    expect(await refusal(value('${M:=a'))).toContain('lacks its closing brace');
  });

  it('does not show what looks like a variable in a password', async () => {
    const secretGenerator = [{ name: 's', literals: ['password=a${hunter2}'] }];
    const message = await refusal(render({ './': { secretGenerator } }, request));
    expect(message).toContain('not set');
    expect(message).not.toContain('hunter2');
  });
});
