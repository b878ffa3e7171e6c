import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bytecodeFile, loadCli } from '../cli/load.js';

/** V8 compiles a function when it first runs, so this app uses what most apps use. */
const COMMON_APP = {
  'kustomization.yaml': `namespace: shop
namePrefix: a-
resources: [app.yaml]
labels: [{pairs: {tier: web}, includeSelectors: true}]
images: [{name: web, newTag: "2"}]
configMapGenerator: [{name: settings, literals: [A=1]}]
patches:
- path: app.yaml
- target: {kind: Deployment}
  patch: |-
    - {op: add, path: /spec/replicas, value: 2}
replacements:
- source: {kind: ConfigMap}
  targets: [{select: {name: web}, fieldPaths: [metadata.annotations.settings], options: {create: true}}]
`,
  'app.yaml': `# An app.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: 'web'
spec:
  template:
    spec:
      containers:
      - name: web
        image: web:1
        envFrom:
        - configMapRef:
            name: settings
`,
};

const COMMON_LINES = [
  'build --output out.yaml',
  'edit set image web:3 db:1',
  'edit set namesuffix -- -b',
  'edit set replicas web=2',
  'edit add label --force a:b',
];

/** Runs the command on that app, and saves the bytecode that this took beside each of its files. */
export async function saveBytecode(folder: string): Promise<void> {
  const { cli, scripts } = loadCli(folder, createRequire(join(folder, 'main.cjs')));
  const [home, app] = [process.cwd(), mkdtempSync(join(tmpdir(), 'kustard-bundle-'))];
  try {
    process.chdir(app);
    for (const [name, text] of Object.entries(COMMON_APP)) writeFileSync(name, text);
    for (const line of COMMON_LINES) await cli.main(line.split(' '));
  } finally {
    process.chdir(home);
    rmSync(app, { recursive: true });
  }
  for (const [file, script] of scripts) writeFileSync(bytecodeFile(file), script.createCachedData());
}
