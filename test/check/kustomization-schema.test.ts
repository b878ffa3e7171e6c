import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { PROJECT } from '../support/cli.js';

const published = JSON.parse(readFileSync(join(PROJECT, 'docs/kustomization.schema.json'), 'utf8'));
const fits = (value) => z.fromJSONSchema(published).safeParse(value).success;

test('the published schema is current (npm run generate:kustomization-schema)', () => {
  const args = ['--import', 'tsx', 'src/tools/kustomization-schema.ts'];
  expect(published).toEqual(JSON.parse(execFileSync(process.execPath, args, { cwd: PROJECT, encoding: 'utf8' })));
}, 60_000);

test('every kustomization among the examples fits it', () => {
  const folder = join(PROJECT, 'examples');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('kustomization.yaml'),
  );
  expect(files.length).toBeGreaterThan(5);
  expect(files.filter((file) => !fits(parse(readFileSync(join(folder, file), 'utf8'))))).toEqual([]);
});

test.each([
  { resource: [] },
  { images: [{ name: 'web', tag: '1' }] },
  { metadata: { annotations: { 'kustard/name-tracking': 'some' } } },
  { metadata: { annotations: { 'kustard/ignore-rules': 'type, typo' } } },
])('%j does not fit it', (kustomization) => {
  expect(fits(kustomization)).toBe(false);
});
