import { isNull, type MapNode, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import type { NodePath } from '../../yaml/walk.js';
import type { GroupKind, ReferenceRow } from '../fields/reference-row.js';
import { splitApiVersion } from '../identity.js';
import { isBuiltinGroup } from '../merging/scopes.js';
import { type Mention, type Needs, type Reference, wholeValue } from './reference.js';
import type { Match } from './row-paths.js';

const ANY_GROUP = '*';

function mention(node: Node | undefined, path: NodePath): Mention | undefined {
  return node?.kind === 'scalar' && !isNull(node) && node.text ? wholeValue(node, path) : undefined;
}

function groupIn(holder: MapNode | undefined): string | undefined {
  const group = holder?.get('group') ?? holder?.get('apiGroup');
  if (group) return textOf(group) === 'core' ? '' : textOf(group);
  const apiVersion = textOf(holder?.get('apiVersion'));
  return apiVersion ? splitApiVersion(apiVersion).group : undefined;
}

/** The kind that a reference means, by its own fields or else by its row. No group stands for any of Kubernetes' own. */
function targetOf({ to = '', kindOf }: ReferenceRow, holder: MapNode | undefined): GroupKind {
  const usual = { group: to.slice(0, Math.max(to.indexOf(':'), 0)), kind: to.slice(to.indexOf(':') + 1) };
  const kind = (holder && (kindOf?.(holder) ?? textOf(holder.get('kind')))) || usual.kind;
  // Outside Gateway API, an empty group is also how a field is left at its default.
  const group = groupIn(holder) || (kind === usual.kind ? usual.group : (groupIn(holder) ?? ANY_GROUP));
  return { group, kind };
}

function mayMean({ group, kind }: GroupKind): Reference['mayMean'] {
  const isBuiltin = group !== ANY_GROUP && isBuiltinGroup(group);
  return (type) =>
    type.kind === kind && (group === ANY_GROUP || (isBuiltin ? isBuiltinGroup(type.group) : type.group === group));
}

/** The last comes first, so that a write leaves the other parts of the text where they were. */
function partsOf(whole: Mention, pattern: RegExp): Pick<Reference, 'name' | 'namespace'>[] {
  return Array.from(whole.text.matchAll(pattern), ({ indices }) => {
    const part = (span: [number, number] | undefined): Mention | undefined =>
      span && { ...whole, text: whole.text.slice(...span), start: span[0] };
    return { name: part(indices?.groups?.name) as Mention, namespace: part(indices?.groups?.namespace) };
  }).reverse();
}

/** The references in a value that a row's path leads to. A text can hold several. */
export function readRow(row: ReferenceRow, { node, path, parent, parentDepth }: Match, needs: Needs): Reference[] {
  const { nameKey = 'name', namespaceKey = 'namespace' } = row;
  const holder = node.kind === 'map' ? node : undefined;
  if ((row.withKey && !holder?.get('key')) || (row.nameKey && !holder)) return [];
  const name = holder ? mention(holder.get(nameKey), [...path, nameKey]) : mention(node, path);
  const target = name && targetOf(row, holder);
  if (!name || !target?.kind) return [];
  const namespace = row.namespaceBeside
    ? mention(parent.get(namespaceKey), [...path.slice(0, parentDepth), namespaceKey])
    : mention(nodeAt(holder, namespaceKey), [...path, namespaceKey]);
  const parts = row.text ? partsOf(name, row.text) : [{ name, namespace }];
  return parts.map((part) => ({ ...part, mayMean: mayMean(target), needs }));
}
