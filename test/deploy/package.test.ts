import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { extract } from 'tar';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { documents, readYaml } from './manifests.js';

const manifest = readYaml('package.json');
const work = mkdtempSync(join(tmpdir(), 'kustard-package-'));
const project = join(work, 'project');
const installed = join(project, 'node_modules', 'kustard');
const run = (program, args, cwd = project) => execFileSync(program, args, { cwd, encoding: 'utf8' });

// Packing rebuilds dist, which other tests are running, so it happens in a copy. Links to the declared dependencies
// stand in for the registry: a package that needs any other fails here as it would for a user.
beforeAll(async () => {
  const copy = join(work, 'copy');
  for (const name of ['package.json', 'tsconfig.json', 'plugin.yaml', 'src', 'examples']) {
    cpSync(name, join(copy, name), { recursive: true });
  }
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  const archive = run('npm', ['pack', '--silent', '--offline'], copy).trim();
  mkdirSync(installed, { recursive: true });
  await extract({ file: join(copy, archive), cwd: installed, strip: 1 });
  for (const name of Object.keys(manifest.dependencies)) {
    const link = join(project, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve('node_modules', name), link);
  }
});

afterAll(() => rmSync(work, { recursive: true }));

test('the packed command gives its version and renders its example', () => {
  const kustard = join(installed, manifest.bin.kustard);
  expect(run(kustard, ['--version'])).toContain(manifest.version);
  const objects = documents(run(kustard, ['build', join(installed, 'examples/shop/overlays/production')]));
  expect(objects.map(({ kind }) => kind)).toEqual(['ConfigMap', 'Service', 'Deployment', 'Deployment']);
});

test('the packed library loads, and has types that need no other package', () => {
  const script = "console.log(typeof (await import('kustard')).build)";
  expect(run(process.execPath, ['--input-type=module', '--eval', script])).toBe('function\n');

  writeFileSync(
    join(project, 'use.mts'),
    `import { type BuildResult, build, type FileTree } from 'kustard';
     declare const files: FileTree;
     export const result: BuildResult = await build({ files, path: '.', settings: { 'env-files': 'dotenv' } });
     // @ts-expect-error
     await build({ files, path: '.', settings: { 'env-files': 'other' } });`,
  );
  const args = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023', 'use.mts'];
  const check = spawnSync(resolve('node_modules/.bin/tsc'), args, { cwd: project, encoding: 'utf8' });
  expect([check.status, check.stdout]).toEqual([0, '']);
});
