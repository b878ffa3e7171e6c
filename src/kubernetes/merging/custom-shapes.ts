import { itemsOf, type MapNode, nodeAt, textOf } from '../../yaml/tree.js';
import { podSpecsIn } from '../custom/pod-specs.js';
import { projectOf } from '../custom/projects.js';
import type { GroupKind } from '../fields/reference-row.js';
import { builtinDefinition, builtinShape, NAMED_LIST } from './builtin.js';
import { either, type Shape, shapeAt } from './shape.js';

/** How the lists of a known project's kind merge, without its CRD. */
export function projectShape({ group, kind }: GroupKind, newerKeys: boolean): Shape | undefined {
  const rows = projectOf(group)?.merging?.filter((row) => row.kind === kind) ?? [];
  return rows.reduce((shape: Shape | undefined, { at, as }) => {
    const found = as === 'named list' ? NAMED_LIST : (builtinShape(as, newerKeys) ?? builtinDefinition(as, newerKeys));
    return either(shape, shapeAt([at ? at.split('/') : []], found));
  }, undefined);
}

/** An object's pod templates merge as a Deployment's, unless their containers go without names, as Knative allows. */
export function podTemplatesShape(doc: MapNode, newerKeys: boolean): Shape | undefined {
  const named = podSpecsIn(doc).filter(({ node }) =>
    itemsOf(node.get('containers')).every((container) => textOf(nodeAt(container, 'name'))),
  );
  return shapeAt(
    named.map(({ path }) => path),
    builtinDefinition('io.k8s.api.core.v1.PodSpec', newerKeys),
  );
}
