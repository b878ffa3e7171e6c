import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BYTECODE_FILE, CLI_FILE, loadCli } from '../cli/load.js';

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

/** Runs the bundled command once, and saves the bytecode that this took beside it. */
export async function saveBytecode(folder: string): Promise<void> {
  const { cli, script } = loadCli(folder, createRequire(join(folder, CLI_FILE)));
  const app = mkdtempSync(join(tmpdir(), 'kustard-bundle-'));
  try {
    for (const [name, text] of Object.entries(COMMON_APP)) writeFileSync(join(app, name), text);
    await cli.main(['build', app, '--output', join(app, 'out.yaml')]);
  } finally {
    rmSync(app, { recursive: true });
  }
  writeFileSync(join(folder, BYTECODE_FILE), script.createCachedData());
}
