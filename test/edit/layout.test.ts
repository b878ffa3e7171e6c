import { expect, test } from 'vitest';
import { applyEdit } from './apply.js';

/** A file before and after in one: a line that starts with `<` goes, and one that starts with `>` comes. */
function sides(marked: string) {
  const lines = marked.slice(1).split('\n');
  const side = (other: string) => lines.filter((line) => line[0] !== other).map((line) => line.replace(/^[<>]/, ''));
  return [side('>').join('\n'), side('<').join('\n')];
}

const CASES: Record<string, [line: string | string[], marked: string]> = {
  'a value keeps its quotes and its comment': [
    'set image web:2.0',
    `
# The shop.
images:
  - name: web   # ours
<    newTag: '1.9'  # {"$imagepolicy": "web"}
>    newTag: '2.0'  # {"$imagepolicy": "web"}

resources: [ a.yaml ]
`,
  ],
  'text that looks like a number gets quotes': [
    'set image web:1.10',
    `
images:
- name: web
<  newTag: v1
>  newTag: "1.10"
`,
  ],
  "a new entry goes last, with the file's indents": [
    'set image api:1',
    `
images:
    -   name: web
        newTag: a
>    -   name: api
>        newTag: "1"
`,
  ],
  'entries are sorted where the order matters, each with its comments': [
    'set image c:v2',
    `
images:
<- name: b # one
<  newTag: v1
>- name: a
>  newName: b
>- name: b # one
>  newTag: v1
<- name: a
<  newName: b
>- name: c
>  newTag: v2
`,
  ],
  'the first key of an entry goes': [
    'set image web:v2',
    `
images:
<- digest: sha256:1
<  name: web
>- name: web
>  newTag: v2
`,
  ],
  "a new field follows what is commented out, and the file's spacing": [
    'add label a:b',
    `
metadata:
    name: shop

resources:
- a.yaml
# - b.yaml
>
>commonLabels:
>    a: b
`,
  ],
  'an empty list becomes a block': [
    'add resource a.yaml',
    `
<resources: [] # none yet
>resources: # none yet
>- a.yaml
namespace: a
`,
  ],
  'a field without a value gets one': [
    'set namespace b',
    `
<namespace:
>namespace: b
resources: []
`,
  ],
  'brackets stay': [
    'add resource b.yaml',
    `
<resources: [ a.yaml ] # all
>resources: [ a.yaml, b.yaml ] # all
`,
  ],
  'brackets over several lines stay so': [
    'add resource b.yaml',
    `
resources: [
<  a.yaml # first
>  a.yaml, # first
>  b.yaml
]
`,
  ],
  'JSON stays JSON': [
    'set image web:v1',
    `
{
<  "resources": ["a.yaml"]
>  "resources": ["a.yaml"],
>  "images": [{"name":"web","newTag":"v1"}]
}
`,
  ],
  'a field goes with its last item, but not its comments': [
    'remove resource a.yaml',
    `
namespace: a
<resources:
<  # - b.yaml
<  - a.yaml
># - b.yaml
namePrefix: a-
`,
  ],
  'a line of a patch is no comment': [
    ['remove', 'patch', '--patch', '# note\nkind: A\n'],
    `
patches:
- path: a.yaml
<- patch: |
<    # note
<    kind: A
`,
  ],
  'a patch of several lines is a block': [
    ['add', 'patch', '--kind', 'Job', '--patch', '- op: remove\n  path: /a'],
    `
resources: []
>patches:
>- patch: |-
>    - op: remove
>      path: /a
>  target:
>    kind: Job
`,
  ],
  'an alias of what changes keeps the old value': [
    'add label b:2',
    `
commonLabels: &common
  a: x
>  b: "2"
<commonAnnotations: *common
>commonAnnotations:
>  a: x
`,
  ],
  'other aliases and merges stay': [
    'add annotation b:c',
    `
commonLabels: &common {a: x}
commonAnnotations:
  <<: *common
>  b: c
`,
  ],
  'document markers stay': [
    'set namespace a',
    `
---
resources: []
>namespace: a
...
`,
  ],
  'a file of comments gets its first field': [
    'set nameprefix -- -a',
    `
# Nothing yet.
>namePrefix: -a
`,
  ],
  'an edit that changes nothing leaves all': [
    'set replicas web=3',
    `
replicas: [{count:   3, name: "web"}]
`,
  ],
};

test.each(Object.entries(CASES))('%s', async (_, [line, marked]) => {
  const [before, after] = sides(marked);
  expect(await applyEdit(before, line)).toBe(after);
  expect(await applyEdit(before.replaceAll('\n', '\r\n'), line)).toBe(after.replaceAll('\n', '\r\n'));
});

test('a file without a last line end gets none, and its last block keeps its value', async () => {
  expect(await applyEdit('resources: []', 'set namespace a')).toBe('resources: []\nnamespace: a');
  expect(await applyEdit('patches:\n- patch: |\n    a', 'set namespace a')).toBe(
    'patches:\n- patch: |-\n    a\nnamespace: a',
  );
});

test('of a repeated field, the one that counts changes', async () => {
  expect(await applyEdit('namespace: a\nnamespace: b\n', 'set namespace c')).toBe('namespace: a\nnamespace: c\n');
});
