import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { installed, testFolder } from '../support/host.js';
import { applyEdit, NEIGHBOURS } from './apply.js';

const FULL = `resources: [a.yaml]
bases: [parts/old]
components: [parts/x]
transformers: [a.yaml, b.yaml]
namespace: old
namePrefix: old-
commonLabels: {a: "1", b: "2"}
labels: [{pairs: {s: "1"}, includeSelectors: true}, {pairs: {c: "3"}}]
commonAnnotations: {a: "1"}
images: [{name: web, newName: acme/web, newTag: v1, digest: "sha256:1"}, {name: db, tagSuffix: -x}, {name: db, newTag: b}]
imageTags: [{name: old, newTag: v0}]
replicas: [{name: web, count: 2}, {name: api, count: 1}]
patches: [{path: a.yaml}, {path: a.yaml, target: {kind: Job}}, {path: b.yaml, options: {allowNameChange: true}}]
configMapGenerator: [{name: c, literals: [A=1, B=2]}, {name: c, namespace: other, literals: [A=1]}]
secretGenerator: [{name: s, namespace: default, literals: [A=1]}]
buildMetadata: [originAnnotations]
`;

const LINES =
  `set nameprefix -- -a; set nameprefix ; set nameprefix a b; set namesuffix -- -v2; set namespace -- Any_thing
set image web:v2; set image web=*:v2; set image web=other:*; set image web=*:*@*; set image new=*:*; set image web
set image web@sha256:2 db=host:5000/db; set image host:5000/a:1.10; set image web:a web:b; set image old=*:*@sha256:3
set replicas web=0 new=+5; set replicas web; set replicas web=a; set replicas web=1=2; set replicas web=-1
set label a:x n:"q" url:http://a bare; set label :a; set annotation a/b:yes; set annotation a/b/c:d
set buildmetadata managedByLabel,originAnnotations; set buildmetadata other
set configmap c --from-literal=A=3; set configmap c --from-literal=Z=3; set configmap c; set configmap d --from-literal=A=1
set configmap c --namespace other --new-namespace third; set secret s --from-literal A=2
add resource b.yaml ./a.yaml; add resource *.yaml; add resource a.yaml; add resource gone.yaml; add resource parts/*
add resource --no-verify gone.yaml; add base parts/x,parts/y; add base gone; add base a.yaml
add component parts/y parts/x; add component parts/*; add component gone; add component gone/*
add generator a.yaml gone.yaml; add transformer ?.yaml
add label a:1; add label --force a:x z:1; add label -f a:x; add label --force=false a:x; add label --include-templates d:4
add label --without-selector d:4 s:2; add label --without-selector c:4; add label --without-selector --include-templates c:4 d:5
add annotation a:2; add annotation --force a:2 b:c:d,e:f; add annotation b:""
add patch --path a.yaml; add patch --path b.yaml; add patch --patch x --group g --version v --kind K --name n --namespace o
add patch --path a.yaml --label-selector a=b --annotation-selector c; add patch --path a.yaml --patch x; add patch
add configmap c --from-literal=Z=a,b; add configmap c --from-literal=A=9; add configmap d --from-file=a.yaml,k=b.yaml
add configmap d --from-env-file=app.env --behavior merge --namespace n --disableNameSuffixHash; add configmap d
add configmap d --from-env-file=app.env --from-literal=A=1; add configmap d --from-env-file=gone; add configmap d --from-literal=A
add configmap d --from-file=parts; add configmap d --from-file=k=?.yaml; add configmap d --from-file=?.yaml; add configmap d --from-literal=A=1 --behavior other
add secret t --from-literal=A=1; add secret t --from-literal=A=1 --type a/b; add secret s --from-literal=B=1 --type a/b
add buildmetadata managedByLabel; add buildmetadata originAnnotations
remove resource a.yaml; remove resource *; remove resource parts/*; remove resource gone; remove transformer [^a].yaml
remove label a; remove label a,b; remove label z; remove label -i a,z; remove label a b; remove annotation a,
remove patch --path a.yaml; remove patch --path a.yaml --kind Job; remove patch --path b.yaml
remove configmap c,gone; remove configmap c --namespace other; remove configmap gone; remove secret s
remove buildmetadata originAnnotations`.split(/; |\n/);

/** Without what kustomize changes on every edit, and without orders that mean nothing in these files. */
function meaning(text: string) {
  const { apiVersion: _, kind: __, bases = [], imageTags = [], ...fields } = parse(text);
  const byName = (entries = []) => Object.fromEntries(entries.toReversed().map(({ name, ...rest }) => [name, rest]));
  const data = (entries = []) => entries.map((entry) => ({ ...entry, literals: entry.literals?.toSorted() }));
  return {
    ...fields,
    resources: [...(fields.resources ?? []), ...bases].sort(),
    images: byName([...(fields.images ?? []), ...imageTags]),
    replicas: byName(fields.replicas),
    configMapGenerator: data(fields.configMapGenerator),
    buildMetadata: fields.buildMetadata?.toSorted(),
  };
}

describe.runIf(installed('kustomize')).each([
  ['a full kustomization', FULL],
  ['a bare one', 'nameSuffix: -a\n'],
])('kustomize agrees, on %s', (_, text) => {
  test.each(LINES)('%s', async (line) => {
    const cwd = testFolder({ ...NEIGHBOURS, 'kustomization.yaml': text });
    const { status } = spawnSync('kustomize', ['edit', ...line.split(' ')], { cwd });
    const theirs = status === 0 ? meaning(readFileSync(join(cwd, 'kustomization.yaml'), 'utf8')) : 'refused';
    expect(await applyEdit(text, line).then(meaning, () => 'refused')).toEqual(theirs);
  });
});
