import { expect, test } from 'vitest';
import { deployment, inline, object } from '../support/engine.js';
import { judge } from './compare.js';
import { danglingReference } from './dangling.js';

test('a kept warning excuses only the field that it names', () => {
  const service = (ports, type) => object('Service', 's', { spec: { ports, type } });
  const verdict = (ours, field?) =>
    judge({ objects: [service([53], 'a')] }, { text: inline(ours), warnings: [{ code: 'kept', field }] }).verdict;
  expect(verdict(service([53, 53], 'a'), 'ports')).toBe('kept');
  expect(verdict(service([53, 53], 'b'), 'ports')).toBe('differs');
  expect(verdict(service([53, 53], 'a'))).toBe('differs');
});

test('a reference dangles only if it resolved under kustomize', () => {
  const app = (account) => [deployment('web', {}, { serviceAccountName: account }), object('ServiceAccount', 'a')];
  expect(danglingReference(app('a'), app('b'))).toContain('serviceAccountName: kustomize a, kustard b');
  expect(danglingReference(app('a'), app('a'))).toBeUndefined();
  expect(danglingReference(app('c'), app('b'))).toBeUndefined();
});
