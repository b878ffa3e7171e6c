import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Budget } from '../../../src/applications/templates/budget.js';
import { TemplateError } from '../../../src/applications/templates/values.js';
import { calls, scraps, templates } from './random.js';
import { run } from './support.js';

test.each([
  ['scraps of syntax', scraps],
  ['blocks and pipelines', templates],
  ['calls of every function', calls],
])('%s give a text or a TemplateError with its place', (_, arbitrary) => {
  let texts = 0;
  const holds = (template) => {
    try {
      expect(run(template, 'default', new Budget(20_000))).toBeTypeOf('string');
      texts++;
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      expect(error.offset).toBeLessThanOrEqual(template.length);
    }
  };
  fc.assert(fc.property(arbitrary, holds), { seed: 14, numRuns: 2000 });
  expect(texts).toBeGreaterThan(100);
});

test('any text survives being written as a literal, and a trip through JSON, YAML or base64', () => {
  const holds = (text) => {
    const literal = JSON.stringify(text);
    for (const trip of [
      '',
      '| toJson | fromJson',
      '| list | toYaml | fromYamlArray | first',
      '| b64enc | b64dec',
      '| b32enc | b32dec',
    ]) {
      expect(run(`{{ ${literal} ${trip} }}`)).toBe(text);
    }
  };
  fc.assert(fc.property(fc.oneof(fc.string(), fc.string({ unit: 'grapheme' })), holds), { seed: 14, numRuns: 300 });
});

const double = (step) => `{{ $v := "ab" }}{{ range 64 }}{{ $v = ${step} }}{{ end }}{{ $v }}`;

test.each([
  ['a long loop', '{{ range 1000000000000 }}{{ end }}'],
  ['nested loops', '{{ range until 2000 }}{{ range until 2000 }}{{ range until 2000 }}{{ end }}{{ end }}{{ end }}'],
  ['a long output', `{{ range 1000000 }}${'x'.repeat(100)}{{ end }}`],
  ['a template that calls itself', '{{ define "a" }}{{ template "a" }}{{ template "a" }}{{ end }}{{ template "a" }}'],
  ['a text that doubles', double('print $v $v')],
  ['a list that doubles', double('list $v $v')],
  ['a dict that doubles', double('dict "a" $v "b" $v')],
  ['quotes that double', double('quote $v')],
  ['a dict that holds itself', '{{ $d := dict }}{{ set $d "a" $d | toJson }}'],
  ['repeat', '{{ repeat 2000000000 "ab" }}'],
  ['until', '{{ until 2000000000 }}'],
  ['indent', '{{ indent 1000000 (repeat 100000 "\\n") }}'],
  ['replace', '{{ $a := repeat 1000000 "a" }}{{ replace "a" $a $a }}'],
  ['a wide printf', '{{ printf "%999999999999s" "a" }}'],
  ['uniq', '{{ until 100000 | uniq }}'],
  ['a replacement of every position', '{{ $a := repeat 100000 "a" }}{{ regexReplaceAll "" $a $a }}'],
  ['deep parentheses', `{{ ${'('.repeat(50_000)}1${')'.repeat(50_000)} }}`],
  ['deep blocks', '{{ if 1 }}'.repeat(50_000)],
])('%s is stopped', (_, template) => {
  expect(() => run(template, 'default', new Budget(500_000))).toThrow(/too (much work|large|deeply)/);
});

test('a pattern that would backtrack without end takes linear time', () => {
  expect(run('{{ regexMatch "^(a+)+$" (print (repeat 5000 "a") "b") }}')).toBe('false');
});
