import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { KustardError } from '../../src/diagnostics/error.js';
import { NOWHERE } from '../../src/diagnostics/place.js';
import { parseRequirements } from '../../src/resource/select/requirements.js';
import { apply, deployment, render, replace, withSettings } from '../support/engine.js';

const RUNS = { seed: 8, numRuns: 400 };
const textOf = (...pieces) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 2, unit: 'binary' })), { maxLength: 10 })
    .map((all) => all.join(''));

/** Any text gives a result or a clean error, and some texts give each. */
async function neverCrashes(texts, run, { alwaysBuilds = false } = {}) {
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(texts, async (text) => {
      const error = await run(text).then(
        () => undefined,
        (thrown) => thrown,
      );
      if (error && !(error instanceof KustardError)) throw error;
      outcomes.add(error ? 'refused' : 'built');
    }),
    RUNS,
  );
  expect([...outcomes]).toEqual(expect.arrayContaining(alwaysBuilds ? ['built'] : ['built', 'refused']));
}

describe('any text as', () => {
  const app = [deployment('web', { args: ['{"a": [1]}'] })];

  it.each(['labelSelector', 'annotationSelector', 'name'])('a %s', (field) =>
    neverCrashes(textOf('a', '=', '!=', '!', ' in ', 'notin', '(', ')', ',', '"', '\\', '>', '1', '/'), (text) =>
      apply(app, { patches: [{ target: { [field]: text }, patch: '[{"op": "add", "path": "/a", "value": 1}]' }] }),
    ),
  );

  const paths = textOf(
    'spec.',
    'template.',
    'spec.template.spec.containers.',
    '0.',
    'args.0.',
    'a',
    '.',
    '*',
    '-',
    '[',
    ']',
    '[name=main].',
    '=',
    '\\',
  );
  it('a target path', () =>
    neverCrashes(paths, (path) =>
      apply(app, { replacements: [replace({}, {}, path, { create: path.length % 2 === 0 })] }),
    ));
  it('a source path', () =>
    neverCrashes(paths, (fieldPath) =>
      apply(app, { replacements: [replace({ fieldPath }, {}, 'a', { create: true })] }),
    ));

  it('a JSON pointer', () =>
    neverCrashes(textOf('/spec', '/template', '/', '0', '-', '-1', '~1', '/metadata'), (path) =>
      apply(app, { patches: [{ target: {}, patch: JSON.stringify([{ op: 'copy', from: '/spec', path }]) }] }),
    ));

  it('a glob', () =>
    neverCrashes(textOf('*', '?', '[', ']', '!', 'app', '.yaml', '/', '..', '-', '\\'), (glob) =>
      apply(app, { resources: [glob] }),
    ));

  it.each(['unquote', 'dotenv', 'literal'])('an env file under %s', (mode) =>
    neverCrashes(
      textOf('A', '=', '"', "'", '\n', '\r', '#', ' ', 'export ', '__proto__'),
      (e) =>
        render({ './': { ...withSettings({ 'env-files': mode }), secretGenerator: [{ name: 's', envs: ['e'] }] }, e }),
      { alwaysBuilds: true },
    ),
  );

  it('a substitution', () =>
    neverCrashes(textOf('${', '${A}', '$', '}', ':=', 'A'), (value) =>
      apply([deployment('web', { args: [value] })], withSettings({ substitute: true })),
    ));
});

it('any annotation value can be selected in quotes', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (value) => {
      const selector = `key="${value.replace(/["\\]/g, '\\$&')}"`;
      expect(parseRequirements(selector, 'annotations', NOWHERE)).toEqual([
        { key: 'key', operator: 'in', values: [value] },
      ]);
    }),
    RUNS,
  );
});
