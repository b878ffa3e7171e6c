/**
 * `substitute` in kustomizations and in the configurations of plugins. Their data and patches are left for the step
 * that uses them, where an object can still opt out, so that nothing is filled twice.
 */
import type { MapNode, Node } from '../../yaml/tree.js';
import { textOf } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import { substitute } from './substitute.js';

/** An entry that is YAML itself, where a path could stand. */
export function isInline(entry: Node): boolean {
  return /^\s*\{|\n/.test(textOf(entry));
}

function fillExcept(build: BuildContext, node: Node, later: RegExp): Node {
  if (node.kind !== 'map') return substitute(build, node);
  return node.map((value, key) => (later.test(key) ? value : substitute(build, value)));
}

function eachEntry(list: Node, fill: (entry: Node) => Node): Node {
  return list.kind === 'list' ? list.map(fill) : list;
}

function fillPaths(build: BuildContext, list: Node): Node {
  return eachEntry(list, (entry) => (isInline(entry) ? entry : substitute(build, entry)));
}

export function fillKustomization(build: BuildContext, kustomization: MapNode): MapNode {
  return kustomization.map((value, key) => {
    if (/^metadata$/i.test(key)) return value;
    if (/^(patchesStrategicMerge|generators|transformers|validators)$/i.test(key)) return fillPaths(build, value);
    if (/^(patches|patchesJson6902|configMapGenerator|secretGenerator)$/i.test(key))
      return eachEntry(value, (entry) => fillExcept(build, entry, /^(patch|literals)$/i));
    return substitute(build, value);
  });
}

export function fillPluginConfiguration(build: BuildContext, config: MapNode): MapNode {
  const isBuiltin = textOf(config.get('apiVersion')) === 'builtin';
  return config.map((value, key) => {
    // An annotation names the program that runs, which an Application's variables must not choose.
    if (key === 'metadata') return fillExcept(build, value, /^(annotations|configFn)$/);
    if (isBuiltin && /^(literals|patch|patches|jsonOp)$/i.test(key)) return value;
    return isBuiltin && /^paths$/i.test(key) ? fillPaths(build, value) : substitute(build, value);
  });
}
