import { describe, expect, it } from 'vitest';
import { apply, component, deployment, inline, object, refusal, render, replace } from '../support/engine.js';

const SERVICE = object('Service', 's');

describe('errors', () => {
  it('give the place, a frame, the chain and a suggestion', async () => {
    const message = await refusal(
      render({ './': 'resources:\n- base\n', 'base/': 'resources:\n- servce.yaml\n', 'base/service.yaml': SERVICE }),
    );
    expect(message).toMatch(/^base\/kustomization.yaml:2: servce.yaml does not exist\n/);
    expect(message).toContain('> 2 | - servce.yaml');
    expect(message).toContain('included from kustomization.yaml:2');
    expect(message).toContain('Did you mean service.yaml?');
  });

  it.each([
    [
      'an unknown field',
      { './': 'namespace: a\nresorces: []\n' },
      /^kustomization.yaml:2: .*Did you mean resources\?/s,
    ],
    ['a field of the wrong shape', { './': 'resources: a.yaml\n' }, /^kustomization.yaml:1: resources must be a list/],
    ['an empty kustomization', { './': 'kind: Kustomization\n' }, /is empty/],
    [
      'no kustomization',
      { './': { resources: ['a'] }, 'a/kustomisation.yaml': '' },
      /a has no kustomization.yaml.*Should kustomisation.yaml/s,
    ],
    ['bad YAML', { './': { resources: ['a.yaml'] }, 'a.yaml': 'kind: A\nb: [\n' }, /^a.yaml:\d: /],
    [
      'no kind',
      { './': { resources: ['a.yaml'] }, 'a.yaml': '---\nKind: A\n' },
      /^a.yaml:2: the object has no kind.*in place of Kind/s,
    ],
    [
      'a duplicate',
      { './': { resources: ['a.yaml', 'b.yaml'] }, 'a.yaml': SERVICE, 'b.yaml': SERVICE },
      /^b.yaml:1: Service s is also defined at a.yaml:1/,
    ],
    [
      'a cycle',
      { './': { resources: ['a'] }, 'a/': { resources: ['../b'] }, 'b/': { resources: ['../a'] } },
      /a -> b -> a/,
    ],
    [
      'a path out of the root',
      { './': { resources: ['../x'] } },
      /^kustomization.yaml:2: ..\/x is outside the repository/,
    ],
    ['an absolute path', { './': { resources: ['/etc/passwd'] } }, /outside the repository/],
    [
      'a file beside the folder',
      { './': { resources: ['a'] }, 'a/': { resources: ['../s.yaml'] }, 's.yaml': SERVICE },
      /not in or below/,
    ],
    [
      'a component as a base',
      { './': { resources: ['a'] }, 'a/': component({ resources: [] }) },
      /List it under components/,
    ],
    [
      'a remote without a host',
      { './': { resources: ['https://user:pw@example.com/r'] } },
      /: https:\/\/example.com\/r is remote/,
    ],
    [
      'a fault in an inline patch',
      {
        './': 'patches:\n- target: {}\n  patch: |\n    - {op: add, path: /a}\n    - op: nope\nresources: [s.yaml]',
        's.yaml': SERVICE,
      },
      /^kustomization.yaml:5: op must be/,
    ],
  ])('name %s', async (_, files, message) => expect(await refusal(render(files))).toMatch(message));

  it.each([
    ['a repeated field', 'resources: [a]\nresources: [b]\n'],
    ['a stray indent', ' resources: [b]\nnamespace: x\n'],
    ['entries that ran together', 'resources:\n- a\n - x/../b\n'],
    ['a second document', 'resources: [b]\n---\nresources: [a]\n'],
  ])('refuse %s, and under compat follow kustomize with a warning', async (_, text) => {
    const files = { './': text, 'a/': { resources: [] }, 'b/': { resources: ['s.yaml'] }, 'b/s.yaml': SERVICE };
    expect(await refusal(render(files))).toMatch(/^kustomization.yaml:\d: /);
    const { objects, warnings } = await render(files, { settings: { compat: true } });
    expect(objects).toEqual([SERVICE]);
    expect(warnings).toEqual([expect.stringMatching(/^skipped: /)]);
  });

  it('name both routes to a base that is included twice', async () => {
    const message = await refusal(
      render({
        './': 'resources:\n- a\n- b\n',
        'a/': 'resources: [../base]',
        'b/': 'resources: [../base]',
        'base/': 'resources: [s.yaml]',
        'base/s.yaml': SERVICE,
      }),
    );
    expect(message).toContain('Service s is included twice, also through kustomization.yaml:2');
    expect(message).toMatch(/b\/kustomization.yaml:1\n.*kustomization.yaml:3\n/);
  });

  it('refuse a misspelt field in a file of replacements, where kustomize writes to the name instead', async () => {
    const files = {
      './': { resources: ['s.yaml'], replacements: [{ path: 'r.yaml' }] },
      's.yaml': SERVICE,
      'r.yaml': 'source: {kind: Service}\ntargets:\n- select: {kind: Service}\n  fieldPath: [a]\n',
    };
    expect(await refusal(render(files))).toMatch(/^r.yaml:4: .*Did you mean fieldPaths\?/s);
    expect((await render(files, { settings: { compat: true } })).warnings).toHaveLength(1);
  });

  it('say that a glob with a leading star needs quotes', async () => {
    expect(await refusal(render({ './': 'resources:\n- *.yaml\n' }))).toContain('needs quotes');
  });

  it('refuse a name that no cluster could take', async () => {
    expect(await refusal(apply([SERVICE], { namePrefix: 'x'.repeat(2000) }))).toContain('far longer than Kubernetes');
  });
});

describe('secrets', () => {
  const WORD = 'hunter2';
  const secret = object('Secret', 's', { stringData: { password: WORD } });
  const over = (fields) => ({ './': { resources: ['s.yaml'], ...fields }, 's.yaml': secret });

  it.each([
    ['a literal without a key', { './': { secretGenerator: [{ name: 's', literals: [WORD] }] } }],
    ['a literal under files', { './': { secretGenerator: [{ name: 's', files: [`a=${WORD}`] }] } }],
    ['a literal under envs', { './': { secretGenerator: [{ name: 's', envs: [`a=${WORD}`] }] } }],
    ['literals as a map', { './': { secretGenerator: [{ name: 's', literals: [{ a: WORD }] }] } }],
    ['a repeated env line', { './': { secretGenerator: [{ name: 's', envs: ['e'] }] }, e: `${WORD}\n${WORD}\n` }],
    ['a Secret that does not parse', { ...over({}), 's.yaml': `kind: Secret\nstringData:\n  a: "${WORD}\n b: [` }],
    ['an env file as a resource', { './': { resources: ['e'] }, e: `A=${WORD}\n` }],
    [
      'a failed test',
      over({
        patches: [{ target: {}, patch: inline([{ op: 'test', path: '/stringData/password', value: `${WORD}!` }]) }],
      }),
    ],
    [
      'a part that is not there',
      over({
        replacements: [replace({ fieldPath: 'stringData.password', options: { delimiter: ':', index: 3 } }, {}, 'a')],
      }),
    ],
    ['a path into a value', over({ replacements: [replace({}, {}, 'stringData.password.a')] })],
    ['a Secret in place of a path', { './': { resources: [inline(secret)] } }],
  ])('stay out of the error for %s', async (_, files) => expect(await refusal(render(files))).not.toContain(WORD));
});

describe('limits', () => {
  const doubling = Object.fromEntries(
    Array.from({ length: 30 }, (_, level) => [
      [`l${level}/`, { resources: ['a', 'b'] }],
      ...['a', 'b'].map((side) => [`l${level}/${side}/`, { resources: [`../../l${level + 1}`], namePrefix: side }]),
    ]).flat(),
  );
  const widget = [object('Widget', 'w', { spec: { a: 'x'.repeat(1000) } })];
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const small = { operator: { 'max-output-size': 2 ** 20 } };

  it.each([
    ['max-includes', () => render({ ...doubling, './': { resources: ['l0'] }, 'l30/': { resources: [] } })],
    [
      'max-include-depth',
      () => render({ ...doubling, './': { resources: ['l0'] } }, { operator: { 'max-include-depth': 5 } }),
    ],
    ['max-objects', () => apply([deployment('a'), deployment('b')], {}, { operator: { 'max-objects': 1 } })],
    ['max-file-size', () => apply(widget, {}, { operator: { 'max-file-size': 500 } })],
    ['max-values', () => apply(`[${'a,'.repeat(100)}]`, {}, { operator: { 'max-values': 50 } })],
    [
      'max-values',
      () =>
        render(
          { './': { configMapGenerator: [{ name: 'c', envs: ['e'] }] }, e: times(50, (n) => `k${n}=\n`).join('') },
          { operator: { 'max-values': 100 } },
        ),
    ],
    ['max-nesting', () => apply('['.repeat(50_000), {})],
    [
      'max-alias-nodes',
      () => apply(`a0: &a0 [x]\n${times(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join('')}`, {}),
    ],
    [
      'max-output-size',
      () =>
        apply(
          widget,
          {
            patches: [
              { target: {}, patch: inline(times(60, (n) => ({ op: 'copy', from: '/spec', path: `/spec/k${n}` }))) },
            ],
          },
          small,
        ),
    ],
    [
      'max-output-size',
      () =>
        apply(
          widget,
          {
            replacements: times(60, () =>
              replace({ fieldPath: 'spec.a' }, {}, 'spec.a', { delimiter: '/', index: -1 }),
            ),
          },
          small,
        ),
    ],
    ['timeout', () => apply(widget, {}, { operator: { timeout: -1 } })],
  ])('name %s and its setting', async (limit, building) => {
    const message = await refusal(building());
    expect(message).toContain(`the limit ${limit} is`);
    expect(message).toContain(`--${limit}`);
  });

  it('refuse a huge index with create', async () => {
    const replacements = [replace({}, {}, 'spec.list.4000000000', { create: true })];
    expect(await refusal(apply(widget, { replacements }))).toContain('has no index 4000000000');
  });

  it('stop a build that is cancelled', async () => {
    await expect(apply(widget, {}, { signal: AbortSignal.abort(new Error('gone')) })).rejects.toThrow('gone');
  });
});
