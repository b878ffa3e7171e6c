const object = (name: string, rest = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n${rest}`;
const json = (name: string) => JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });

const TREE = {
  'b.yaml': object('b'),
  'a.yml': object('a'),
  'Z.json': json('z'),
  '.hidden.yaml': object('hidden'),
  'notes.txt': object('text'),
  'UPPER.YAML': object('upper'),
  'a/deep/c.yaml': object('c'),
  'a/d.yaml': object('d'),
};

/** Folders, a `directory` section for each, and the names that Argo CD gives, or what kustard's refusal says. */
export const FOLDERS: Record<string, [files: Record<string, string>, directory: object, result: string[] | RegExp]> = {
  top: [TREE, {}, ['hidden', 'z', 'a', 'b']],
  recurse: [TREE, { recurse: true }, ['hidden', 'z', 'd', 'c', 'a', 'b']],
  'star-crosses-folders': [TREE, { recurse: true, include: 'a/*.yaml' }, ['d', 'c']],
  choice: [TREE, { recurse: true, include: '{*.yml,{b,Z}.*}', exclude: '[!a-z].json' }, ['a', 'b']],
  'exclude-wins': [TREE, { recurse: true, include: '*.yaml', exclude: '{a/dee?/**,.*}' }, ['d', 'b']],
  documents: [{ 'a.yaml': `# note\n---\n${object('a')}---\n---\nnull\n--- # b\n${object('b')}` }, {}, ['a', 'b']],
  'not-manifests': [{ 'a.yaml': object('a'), 'values.yaml': 'a: 1', 'list.yaml': '- a', 'bad.yaml': '{' }, {}, ['a']],
  'skip-mark': [{ 'a.yaml': object('a'), 'b.yaml': `# +argocd:skip-file-rendering\n${object('b')}` }, {}, ['a']],
  'same-twice': [{ 'a.yaml': object('a'), 'b.yaml': object('a') }, {}, ['a', 'a']],
  lists: [
    { 'a.yaml': `kind: Any\nitems:\n- ${json('a')}\n- ${json('b')}\n---\napiVersion: v1\nkind: List\nitems: null` },
    {},
    ['a', 'b'],
  ],
  local: [{ 'a.yaml': object('a, annotations: {config.kubernetes.io/local-config: "true"}') }, {}, ['a']],
  'yaml-1.1': [
    {
      'a.yaml': object(
        'a',
        'x: [yes, "no", !!str on, Off, 0755, 1_0, 1:30, 2001-02-03, 1.50, 1e3, ~, {a: }]\non: 1\n"y": 2\n0x10: 3\nz: 1\nz: 2\n' +
          'base: &b {k: n}\nmerged: {<<: *b, l: 1}\nfolded: >\n  a\n\n    b\n  c\n',
      ),
    },
    {},
    ['a'],
  ],
  windows: [{ 'a.yaml': `\ufeff${object('a')}---\n${object('b')}`.replaceAll('\n', '\r\n') }, {}, ['a', 'b']],
  'broken-manifest': [{ 'a.yaml': object('a', 'data: [') }, {}, /a\.yaml:\d/],
  'stray-document': [{ 'a.yaml': `${object('a')}---\na: 1` }, {}, /a\.yaml:5: a Kubernetes object with a kind/],
  'two-in-json': [{ 'a.json': json('a') + json('b') }, {}, /a\.json:1/],
  'yaml-in-json': [{ 'a.json': object('a') }, {}, /one object, in JSON/],
};
