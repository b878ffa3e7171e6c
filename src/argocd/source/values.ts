/** The values of an Application, typed as Argo CD's API types them. Null counts as absent. */
import { KustardError } from '../../diagnostics/error.js';
import { field } from '../../engine/kustomization/field-names.js';
import { isText } from '../../yaml/json.js';
import { isNull, type MapNode, type Node, type Scalar } from '../../yaml/tree.js';

export function asMap(node: Node, name: string): MapNode {
  if (node.kind !== 'map') throw new KustardError(`${name} must be a map`, node);
  return node;
}

export function asText(node: Node, name: string): Scalar {
  if (node.kind !== 'scalar') throw new KustardError(`${name} must be text`, node);
  if (isNull(node)) return node.with({ text: '', type: 'string' });
  if (!isText(node)) throw new KustardError(`${name} must be text`, node, 'Put the value in quotes.');
  return node;
}

export function mapAt(node: Node | undefined, name: string): MapNode | undefined {
  const value = field(node, name);
  return value && asMap(value, name);
}

export function scalarAt(node: Node | undefined, name: string): Scalar | undefined {
  const value = field(node, name);
  return value && asText(value, name);
}

export function textAt(node: Node | undefined, name: string): string {
  return scalarAt(node, name)?.text ?? '';
}

export function switchAt(node: Node | undefined, name: string): boolean {
  const value = field(node, name);
  if (value && (value.kind !== 'scalar' || value.type !== 'bool')) {
    throw new KustardError(`${name} must be true or false, without quotes`, value);
  }
  return value?.text.toLowerCase() === 'true';
}

export function itemsAt(node: Node | undefined, name: string): readonly Node[] {
  const value = field(node, name);
  if (value && value.kind !== 'list') throw new KustardError(`${name} must be a list`, value);
  return value?.items ?? [];
}

export function textsAt(node: Node | undefined, name: string): Scalar[] {
  return itemsAt(node, name).map((item) => asText(item, `an item of ${name}`));
}

export function pairsAt(node: Node | undefined, name: string): [string, Scalar][] {
  return (mapAt(node, name)?.entries() ?? []).map(([key, value]) => [key, asText(value, `${key} in ${name}`)]);
}
