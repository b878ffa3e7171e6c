/** Prints docs/repairs.md from the table: `npm run generate:repairs`. */
import { REPAIRS, type RepairDefinition } from '../settings/repairs.js';

function table(...wanted: RepairDefinition['on'][]): string {
  const rows = Object.entries(REPAIRS)
    .filter(([, { on }]) => wanted.includes(on))
    .map(([name, { fault, effect }]) => `| \`${name}\` | ${fault} | ${effect} |`);
  return ['| Repair | What kustomize does | What the repair does |', '| --- | --- | --- |', ...rows].join('\n');
}

process.stdout.write(`# Repairs

<!-- Generated: npm run generate:repairs -->

kustomize has faults that live objects depend on. kustard gives the same objects until you ask for a repair, so that
switching changes nothing by surprise. Where a fault does harm that can be seen, a warning names the line and the repair.

The example runs in \`examples/features\`. Its patch adds an argument to the init container \`migrate\`, and kustomize
moves that container in front of \`wait\`.

\`\`\`console
$ kustard build repairs 2>&1 | grep -e warning -e '- name: [wm]'
repairs/kustomization.yaml:13: warning: the patch moves this init container to the front, so that it runs earlier, as in kustomize
      - name: migrate
      - name: wait
$ kustard build repairs --repair list-order | grep -e '- name: [wm]'
      - name: wait
      - name: migrate
\`\`\`

## Turning a repair on

Name it in the [setting](settings.md) \`repair\`. As an annotation, the setting holds for the patches, labels and other
entries of that kustomization and of those that it includes.

\`\`\`yaml
metadata:
  annotations:
    kustard/repair: list-order, exact-filters
\`\`\`

A repair can change live objects, so look at \`kustard diff --repair NAME\` first. The value \`all\` turns on every
repair, and it grows with each release. A repair that you name keeps its meaning.

## Off until you name them

${table('when named')}

## On by default

Here kustomize prints what an API server refuses. The setting \`compat\` turns these off, unless \`repair\` names them.

${table('by default')}

## Always on

Here kustomize refuses to build, so no object can depend on the fault.

${table('always')}
`);
