import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { splitPath } from '../../kubernetes/fields/split-path.js';
import { looseValue } from '../../quirks/typing.js';
import type { Draft } from '../../resource/draft.js';
import { editMatches } from '../../resource/paths/edit-matches.js';
import { type MapNode, mapNode, type Scalar, stringNode } from '../../yaml/tree.js';
import { Fields } from '../kustomization/fields.js';
import type { Scope } from '../scope/scope.js';
import type { Transform } from '../scope/step.js';
import { namespaceEdit } from './namespace.js';
import { readSelector } from './selector.js';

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

function writeValue(draft: Draft, target: Target, value: Scalar, keepsDates: boolean): void {
  const position = target.integer('filePathPosition');
  const refuse = (cause: string): never => {
    throw new KustardError(`cannot write ${target.text('fieldPath')}: ${cause}`, target.node);
  };
  const change = (old: Scalar | undefined): Scalar => {
    const text = position > 0 ? insertIntoPath(old?.text ?? '', position, value.text) : value.text;
    return looseValue(value.with({ text, secret: old?.secret }), keepsDates);
  };
  const { root } = editMatches(draft.doc, {
    keepsDates,
    path: splitPath(target.text('fieldPath'), '/'),
    create: true,
    pick: (values, wanted) => values.map((one) => one?.kind === 'scalar' && one.text === wanted),
    place: value,
    refuse,
    belowScalar: () => refuse('a single value is in the way'),
    write: (node) => draft.value(node, change),
  });
  draft.doc = root as MapNode;
}

/** kustomize's ValueAddTransformer. Without a value, it writes the name of the kustomization's folder. */
export function addValue(scope: Scope, fields: Fields<(typeof VALUE_FIELDS)[number]>): Transform {
  const value = stringNode(fields.text('value').trim() || posix.basename(scope.folder.path), fields.place('value'));
  return async (set) => {
    const targets = fields.children('targets', TARGET_FIELDS);
    if (fields.text('targetFilePath')) {
      const [document = mapNode()] = (await scope.open(fields.scalar('targetFilePath'))).documents('configuration');
      targets.push(
        ...new Fields(document, ['targets'], 'a file of targets', fields.onUnknown).children('targets', TARGET_FIELDS),
      );
    }
    if (targets.length === 0) throw new KustardError('the plugin needs at least one target', fields.node);
    const toNamespace = namespaceEdit(scope, value, []);
    for (const target of targets) {
      const path = target.text('fieldPath');
      if (!path) throw new KustardError('the target has no fieldPath', target.node);
      if (target.integer('filePathPosition') < 0)
        throw new KustardError('filePathPosition cannot be negative', target.node);
      for (const resource of readSelector(scope, target, 'selector').select(set)) {
        scope.write(set, resource, { step: 'value', place: target.node }, (draft) =>
          path === 'metadata/namespace' ? toNamespace(draft) : writeValue(draft, target, value, scope.settings.compat),
        );
      }
    }
  };
}
