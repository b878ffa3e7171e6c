import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';

it('the check against CRDs finds a wrong scope, a stale row and a missing one', { timeout: 60_000 }, () => {
  const folder = mkdtempSync(join(tmpdir(), 'kustard-crds-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const reference = { properties: { name: {} } };
  const openAPIV3Schema = { properties: { spec: { properties: { to: reference, loginRef: reference } } } };
  const versions = [{ name: 'v1', schema: { openAPIV3Schema } }];
  const spec = { group: 'route.openshift.io', scope: 'Cluster', names: { kind: 'Route' }, versions };
  writeFileSync(join(folder, 'route.yaml'), JSON.stringify({ kind: 'CustomResourceDefinition', spec }));

  const run = spawnSync(process.execPath, ['--import', 'tsx', 'src/tools/crd-check.ts', folder], { encoding: 'utf8' });
  expect(run.stdout.trim().split('\n')).toEqual([
    'no field: Route spec/alternateBackends',
    'no field: Route spec/tls/externalCertificate',
    'no row: Route spec/loginRef/name',
    'wrong scope: Route of route.openshift.io is Cluster',
    '1 CRDs checked',
  ]);
  expect(run.status).toBe(1);
});
