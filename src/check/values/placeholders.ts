/** Encrypted values are never opened for a check. What stands in for them is no fault of the author's. */
import { remembered } from '../../collections/groups.js';
import { isPlaceholder } from '../../engine/sops/placeholders.js';
import { type Node, scalarsIn } from '../../yaml/tree.js';
import type { RuleName } from '../findings/rules.js';

const ABOUT_KEYS: readonly RuleName[] = ['unknown-field', 'data-key'];
const COMPARE_VALUES: readonly RuleName[] = [
  'cel',
  'conflict',
  'missing-port',
  'resources',
  'selector',
  'service-selector',
  'unknown-api',
  'volume-mount',
];

const encrypted = new WeakMap<Node, boolean>();

export function restsOnPlaceholder(rule: RuleName, value: Node | undefined, object: Node | undefined): boolean {
  if (ABOUT_KEYS.includes(rule)) return false;
  if (value?.kind === 'scalar' && isPlaceholder(value)) return true;
  if (!object || !COMPARE_VALUES.includes(rule)) return false;
  return remembered(encrypted, object, () => scalarsIn(object).some(isPlaceholder));
}
