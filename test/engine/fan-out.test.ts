import { expect, it } from 'vitest';
import { apply, inline, object, refusal } from '../support/engine.js';

const pairs = Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`key${n}`, 'value']));
const widgets = Array.from({ length: 500 }, (_, n) => object('Widget', `w${n}`));
// The step would fail at this object, so a message about the limit shows that it never began.
const blocking = object('Widget', 'first', { spec: 'text' });

it.each([
  ['labels', { labels: [{ pairs, fields: [{ path: 'spec/labels', create: true }] }] }],
  ['a merge patch', { patches: [{ target: {}, patch: inline(object('Widget', 'any', { spec: pairs })) }] }],
  ['a JSON patch', { patches: [{ target: {}, patch: inline([{ op: 'add', path: '/spec/a/b', value: pairs }]) }] }],
])('%s for too many objects is refused before any is changed', async (_, kustomization) => {
  const building = (most) => apply([blocking, ...widgets], kustomization, { operator: { 'max-output-size': most } });
  expect(await refusal(building(2 ** 30))).not.toContain('max-output-size');
  expect(await refusal(building(2 ** 20))).toContain('the limit max-output-size is');
});
