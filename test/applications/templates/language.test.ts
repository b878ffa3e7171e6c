import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { run } from './support.js';

const groups = parse(readFileSync(new URL('cases.yaml', import.meta.url), 'utf8'));

describe.each(Object.entries(groups))('%s', (_, cases) => {
  test.each(cases)('$template', ({ template, gives, fails }) => {
    if (fails) expect(() => run(template)).toThrow(fails);
    else expect(run(template)).toBe(gives);
  });
});

test('missingkey=error refuses a missing key, but not one that index or dig asks for', () => {
  expect(() => run('{{ .missing | default "a" }}', 'error')).toThrow('no entry for the key "missing"');
  expect(run('{{ index . "missing" | default "a" }}{{ dig "missing" "b" . }}', 'error')).toBe('ab');
});

test('missingkey=zero gives an empty label, and a nil that has no fields', () => {
  expect(run('{{ .labels.missing }}|{{ .missing }}', 'zero')).toBe('|<no value>');
  expect(() => run('{{ .missing.deeper }}', 'zero')).toThrow('not set');
});

test('a function that is left out matters only where it runs', () => {
  expect(run('{{ if false }}{{ now }}{{ end }}a')).toBe('a');
  expect(() => run('{{ randAlpha 5 }}')).toThrow(expect.objectContaining({ kind: 'unsupported' }));
  expect(() => run('{{ env "HOME" }}')).toThrow('there is no function env');
});
