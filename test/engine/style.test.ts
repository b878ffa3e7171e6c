import { describe, expect, it } from 'vitest';
import { apply, render, replace } from '../support/engine.js';

const WIDGET = `kind: Widget
metadata:
  name: "w"
spec:
  zebra: 'one'
  script: |
    echo "a"
  big: 9007199254740993
  answer: yes
  day: 2012-10-17
  apple: plain
`;

describe('output', () => {
  it('keeps quotes, block style and key order, and strings stay strings', async () => {
    expect((await apply(WIDGET, { namePrefix: 'a-' })).text).toBe(
      WIDGET.replace('"w"', '"a-w"').replace('yes', '"yes"').replace('2012-10-17', '"2012-10-17"'),
    );
  });

  it('makes a bare date a timestamp under compat', async () => {
    expect((await apply(WIDGET, {}, { settings: { compat: true } })).objects[0].spec.day).toBe('2012-10-17T00:00:00Z');
  });

  it.each([
    ['a merge patch', 'kind: Widget\nmetadata: {name: w}\nspec:\n  added: \'{{ .x }}\'\n  apple: "two"\n'],
    [
      'a JSON patch',
      '- op: add\n  path: /spec/added\n  value: \'{{ .x }}\'\n- op: replace\n  path: /spec/apple\n  value: "two"\n',
    ],
  ])('keeps the quotes of %s, and puts new keys last', async (_, patch) => {
    const { text } = await apply(WIDGET, { patches: [{ target: { kind: 'Widget' }, patch }] });
    expect(text).toContain(`zebra: 'one'`);
    expect(text).toContain(`big: 9007199254740993`);
    expect(text).toContain(`apple: "two"\n  added: '{{ .x }}'\n`);
  });

  it("keeps a replacement's target's quotes, or else brings the source's", async () => {
    const replacements = ['spec.zebra', 'spec.apple'].map((path) =>
      replace({ kind: 'Widget' }, { kind: 'Widget' }, path),
    );
    const { text } = await apply(WIDGET, { replacements });
    expect(text).toContain(`zebra: 'w'`);
    expect(text).toContain(`apple: "w"`);
  });

  it('quotes generated values that would be read as something else', async () => {
    const { text } = await render({
      './': { configMapGenerator: [{ name: 'c', literals: ['b=on', 'a=012', 'c=1e3'] }] },
    });
    expect(text).toContain('data:\n  b: "on"\n  a: "012"\n  c: "1e3"\n');
  });

  it.each([
    ['"3"', 'spec.replicas', 3, 3],
    ['"true"', 'spec.paused', true, true],
    ['"012"', 'spec.code', '012', 10],
    ['"1.10"', 'spec.version', '1.10', 1.1],
    ['"3"', 'metadata.labels.tier', '3', 3],
    ['"true"', 'data.debug', 'true', true],
    ['"80"', 'spec.env.[name=PORT].value', '80', 80],
  ])('types the string %s, copied to the new field %s', async (text, path, ours, theirs) => {
    const copied = async (compat) => {
      const { objects } = await apply(
        `kind: Widget\nmetadata: {name: w}\nfrom: ${text}\n`,
        { replacements: [replace({ fieldPath: 'from' }, {}, path, { create: true })] },
        { settings: { compat } },
      );
      return path.split('.').reduce((node, key) => node[key[0] === '[' ? 0 : key], objects[0]);
    };
    expect([await copied(false), await copied(true)]).toEqual([ours, theirs]);
  });
});
