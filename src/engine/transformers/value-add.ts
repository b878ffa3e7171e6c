import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { splitPath } from '../../kubernetes/fields/split-path.js';
import type { SharedLabels } from '../../quirks/shared-labels.js';
import { overwrite } from '../../resource/overwrite.js';
import { editMatches } from '../../resource/paths/edit-matches.js';
import { resolvePlain } from '../../yaml/scalars.js';
import { type MapNode, mapNode, Scalar, stringNode } from '../../yaml/tree.js';
import { Fields } from '../kustomization/fields.js';
import type { Scope } from '../scope/scope.js';
import type { Transform } from '../scope/step.js';
import { namespaceWriter } from './namespace.js';
import { readSelector } from './selector.js';
import { singleValue } from './single-value.js';

export const VALUE_FIELDS = ['value', 'targets', 'targetFilePath'] as const;
const TARGET_FIELDS = ['selector', 'fieldPath', 'filePathPosition'] as const;

type Target = Fields<(typeof TARGET_FIELDS)[number]>;

/** Positions count from 1, and a leading slash is no part. */
function insertIntoPath(path: string, position: number, part: string): string {
  const parts = path
    .split('/')
    .filter(Boolean)
    .toSpliced(position - 1, 0, part);
  return posix.join(path.startsWith('/') ? '/' : '', ...parts);
}

function writeValue(doc: MapNode, target: Target, value: Scalar, sharedLabels: SharedLabels): MapNode {
  const position = target.integer('filePathPosition');
  const refuse = (cause: string): never => {
    throw new KustardError(`cannot write ${target.text('fieldPath')}: ${cause}`, target.node);
  };
  const write = (old: Scalar | undefined): Scalar => {
    const text = position > 0 ? insertIntoPath(old?.text ?? '', position, value.text) : value.text;
    if (old?.typing === 'quoted') return overwrite(old, text, value);
    return new Scalar(text, resolvePlain(text), 'plain', value.source, value.offset, 'loose');
  };
  const { root } = editMatches(doc, {
    path: splitPath(target.text('fieldPath'), '/'),
    create: true,
    exact: true,
    place: value,
    refuse,
    belowScalar: () => refuse('a single value is in the way'),
    write: (node) => sharedLabels.write(singleValue(node, 'the value'), write),
  });
  return sharedLabels.settle(root as MapNode);
}

/** kustomize's ValueAddTransformer. Without a value, it writes the name of the kustomization's folder. */
export function addValue(scope: Scope, fields: Fields<(typeof VALUE_FIELDS)[number]>): Transform {
  const value = stringNode(fields.text('value').trim() || posix.basename(scope.folder.path), fields.place('value'));
  return async (set) => {
    const targets = fields.children('targets', TARGET_FIELDS);
    if (fields.text('targetFilePath')) {
      const [document = mapNode()] = (await scope.open(fields.scalar('targetFilePath'))).configuration();
      targets.push(
        ...new Fields(document, ['targets'], 'a file of targets', fields.onUnknown).children('targets', TARGET_FIELDS),
      );
    }
    if (targets.length === 0) throw new KustardError('the plugin needs at least one target', fields.node);
    const toNamespace = namespaceWriter(scope, value, []);
    for (const target of targets) {
      const path = target.text('fieldPath');
      if (!path) throw new KustardError('the target has no fieldPath', target.node);
      if (target.integer('filePathPosition') < 0)
        throw new KustardError('filePathPosition cannot be negative', target.node);
      for (const resource of readSelector(target, 'selector').select(set)) {
        const doc =
          path === 'metadata/namespace'
            ? toNamespace(resource)
            : writeValue(resource.doc, target, value, scope.build.sharedLabels);
        set.update(resource, doc, { step: 'value', place: target.node });
      }
    }
  };
}
