import { KustardError } from '../../../diagnostics/error.js';
import type { Place } from '../../../diagnostics/place.js';
import { splitFieldPath } from '../../../kubernetes/fields/split-path.js';
import { SELECTOR_FIELDS, type Selector } from '../../../resource/select/selector.js';
import { type Scalar, stringNode } from '../../../yaml/tree.js';
import { Fields } from '../../kustomization/fields.js';
import { readPastSlips } from '../../kustomization/read-past-slips.js';
import type { Scope } from '../../scope/scope.js';
import { substitute } from '../../scope/substitute.js';
import { readSelector, toSelector } from '../selector.js';

export interface FieldPath {
  readonly text: string;
  readonly parts: readonly string[];
  readonly place: Place;
}

export interface FieldOptions {
  readonly delimiter: string;
  readonly index: number;
  readonly create: boolean;
}

export interface SourceSpec {
  readonly id: Readonly<Record<(typeof ID_FIELDS)[number], string>>;
  readonly path: FieldPath;
  readonly options: FieldOptions;
  readonly place: Place;
}

export interface TargetSpec {
  readonly select: Selector;
  readonly reject: readonly Selector[];
  readonly paths: readonly FieldPath[];
  readonly options: FieldOptions;
}

export interface Replacement {
  readonly source: SourceSpec | Scalar;
  readonly targets: readonly TargetSpec[];
  readonly place: Place;
}

const ID_FIELDS = ['group', 'version', 'kind', 'name', 'namespace'] as const;
const FIELDS = ['source', 'sourceValue', 'targets'] as const;

function readPath(scope: Scope, written: Scalar): FieldPath {
  const text = written.text || 'metadata.name';
  const parts = splitFieldPath(text);
  if (parts.length > scope.build.operator['max-nesting'])
    scope.build.refuse('the field path is too deep', 'max-nesting', written);
  return { text, parts, place: written };
}

function readOptions(parent: Fields<'options'>): FieldOptions {
  const options = parent.child('options', ['delimiter', 'index', 'create', 'encoding']);
  return { delimiter: options.text('delimiter'), index: options.integer('index'), create: options.flag('create') };
}

function readSource(scope: Scope, fields: Fields<(typeof FIELDS)[number]>): SourceSpec | Scalar {
  if (Boolean(fields.get('source')) === Boolean(fields.get('sourceValue'))) {
    throw new KustardError('a replacement needs either source or sourceValue, and not both', fields.node);
  }
  if (fields.get('sourceValue')) return fields.scalar('sourceValue');
  const source = fields.child('source', [...ID_FIELDS, 'fieldPath', 'options']);
  const id = Object.fromEntries(ID_FIELDS.map((field) => [field, source.text(field)])) as SourceSpec['id'];
  return { id, path: readPath(scope, source.scalar('fieldPath')), options: readOptions(source), place: source.node };
}

function readReplacement(scope: Scope, fields: Fields<(typeof FIELDS)[number]>, mayBeIdle: boolean): Replacement {
  const targets = fields
    .children('targets', ['select', 'reject', 'fieldPaths', 'options'])
    .map((target): TargetSpec => {
      if (!target.get('select')) throw new KustardError("a replacement's target needs select", target.node);
      const paths = target.scalars('fieldPaths');
      return {
        select: readSelector(scope, target, 'select'),
        reject: target.children('reject', SELECTOR_FIELDS).map((entry) => toSelector(scope, entry)),
        paths: (paths.length > 0 ? paths : [stringNode('', target.node)]).map((path) => readPath(scope, path)),
        options: readOptions(target),
      };
    });
  if (targets.length === 0 && !(mayBeIdle && fields.get('targets')))
    throw new KustardError('a replacement needs targets', fields.node);
  return { source: readSource(scope, fields), targets, place: fields.node };
}

/** The entries of `replacements`, with those of the files that they name. */
export async function readReplacements(scope: Scope, parent: Fields<'replacements'>): Promise<Replacement[]> {
  const replacements: Replacement[] = [];
  for (const entry of parent.children('replacements', [...FIELDS, 'path'])) {
    if (!entry.text('path')) {
      replacements.push(readReplacement(scope, entry, false));
      continue;
    }
    if (entry.get('source') || entry.list('targets').length > 0) {
      throw new KustardError('a replacement is either a path or written out, and not both', entry.node);
    }
    const { documents, slips } = readPastSlips(scope.build, await scope.open(entry.scalar('path')));
    for (const slip of slips) scope.skipOrRefuse(slip);
    const [written, second] = documents;
    if (!written) throw new KustardError('the file of replacements is empty', entry.node);
    if (second)
      scope.skipOrRefuse(
        new KustardError('kustomize ignores this second document of replacements', second, 'Make them one list.'),
      );
    const document = scope.settings.substitute ? substitute(scope.build, written) : written;
    for (const node of document.kind === 'list' ? document.items : [document]) {
      replacements.push(readReplacement(scope, new Fields(node, FIELDS, 'a replacement', scope.onUnknownField), true));
    }
  }
  return replacements;
}

/** The last key of a path before some rest of it. */
export function keyBefore({ parts }: FieldPath, rest: readonly string[]): string | undefined {
  return parts.slice(0, parts.length - rest.length).findLast((part) => !/^(\*|\d+|\[.*=.*\])$/.test(part));
}
