import { KustardError } from '../../diagnostics/error.js';
import { type FieldSpec, type PathStep, stepsOf } from '../../kubernetes/fields/field-spec.js';
import { fitsGvk, type Gvk } from '../../kubernetes/identity.js';
import { isNull, type ListNode, listNode, type MapNode, mapNode, type Node, nodeAt } from '../../yaml/tree.js';

/** Gets the field, or nothing when it is being created, and gives its new value. */
export type FieldEdit = (old: Node | undefined, spec: FieldSpec) => Node | undefined;

/** Edits each place that a spec names, whatever the object's kind. With `mayCreate`, the spec's `create` counts. */
export function editField(doc: MapNode, spec: FieldSpec, mayCreate: boolean, edit: FieldEdit): MapNode {
  if (spec.onlyWith && !nodeAt(doc, ...spec.onlyWith)) return doc;
  return visit(doc, 0, { spec, steps: stepsOf(spec), create: mayCreate && spec.create, edit }) as MapNode;
}

/** Edits the fields of those specs that are about the object's kind. */
export function editFields(
  doc: MapNode,
  gvk: Gvk,
  specs: readonly FieldSpec[],
  mayCreate: boolean,
  edit: FieldEdit,
): MapNode {
  let edited = doc;
  for (const spec of specs) if (fitsGvk(gvk, spec)) edited = editField(edited, spec, mayCreate, edit);
  return edited;
}

interface Walk {
  readonly spec: FieldSpec;
  readonly steps: readonly PathStep[];
  readonly create: boolean;
  readonly edit: FieldEdit;
}

/** Apart from `visit`, because a closure in there would cost each of its calls an allocation. */
function visitItems(list: ListNode, depth: number, walk: Walk): Node {
  return list.map((item) => visit(item, depth, walk));
}

function visit(node: Node, depth: number, walk: Walk): Node {
  if (node.kind === 'list') return visitItems(node, depth, walk);
  const { spec, steps, create, edit } = walk;
  if (node.kind === 'scalar') {
    if (node.type === 'null') return node;
    const above = steps[depth - 1]?.key;
    throw new KustardError(`${above} must hold a map or a list, because the field ${spec.path} is below it`, node);
  }
  const { key, isList } = steps[depth] as PathStep;
  if (key === '') throw new KustardError(`the field spec path ${JSON.stringify(spec.path)} has an empty part`, node);
  if (key === '*') {
    throw new KustardError(
      `the field spec path ${JSON.stringify(spec.path)} has a *, which only replacements take`,
      node,
      'Name the map or the list itself.',
    );
  }
  let child = node.get(key);
  if (!child && (isList || !create)) return node;
  if (isList && isNull(child)) child = listNode([], child);
  else if (create && isNull(child)) child = undefined;
  const next = depth === steps.length - 1 ? edit(child, spec) : visit(child ?? mapNode([], node), depth + 1, walk);
  return next ? node.set(key, next) : node;
}
