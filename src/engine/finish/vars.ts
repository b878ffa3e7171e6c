import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE, type Place, showPlace } from '../../diagnostics/place.js';
import type { FieldConfig } from '../../kubernetes/fields/field-config.js';
import { withRollouts } from '../../kubernetes/fields/rollouts.js';
import { splitFieldPath } from '../../kubernetes/fields/split-path.js';
import { sameGvk, showIdentity, splitApiVersion } from '../../kubernetes/identity.js';
import { varText } from '../../quirks/numbers.js';
import { readsAsText } from '../../quirks/typing.js';
import { showAll } from '../../resource/describe.js';
import { areCopies, meantCopies } from '../../resource/local-copies.js';
import { editFields } from '../../resource/paths/edit-field.js';
import { lookup } from '../../resource/paths/lookup.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { joinTexts } from '../../resource/text.js';
import { sameValue } from '../../yaml/equal.js';
import { isNull, type ListNode, type Node, type Scalar, scalarNode, stringNode } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import type { Scope } from '../scope/scope.js';
import { NamedObjects } from './references/named-objects.js';

interface Var {
  readonly name: string;
  /** Found where the var is declared, and read when the build ends. Several are local copies. */
  readonly objects: readonly Resource[];
  readonly wanted: string;
  readonly fieldPath: string;
  readonly place: Place;
}

export type Vars = Map<string, Var>;

export function mergeVars(vars: Vars, more: ReadonlyMap<string, Var>): void {
  for (const one of more.values()) {
    const known = vars.get(one.name);
    if (known) throw new KustardError(`the var ${one.name} is also declared at ${showPlace(known.place)}`, one.place);
    vars.set(one.name, one);
  }
}

export function declareVars(scope: Scope, set: ResourceSet, vars: Vars): void {
  for (const entry of scope.fields.children('vars', ['name', 'objref', 'fieldref'])) {
    const objref = entry.child('objref', ['apiVersion', 'group', 'version', 'kind', 'name', 'namespace']);
    const spelt = splitApiVersion(objref.text('apiVersion'));
    const wanted = {
      group: spelt.group || objref.text('group'),
      version: spelt.version || objref.text('version'),
      kind: objref.text('kind'),
      name: objref.text('name'),
      namespace: objref.text('namespace'),
    };
    const matches = set.filter([set.candidates('name', wanted.name)], (resource) =>
      resource.everHad(
        (id) =>
          id.name === wanted.name &&
          sameGvk(id, wanted) &&
          (!wanted.namespace || wanted.namespace === id.effectiveNamespace),
      ),
    );
    const [name, place] = [entry.text('name'), entry.node];
    const objects = meantCopies(matches, scope.layer);
    if (matches.length > 1 && !areCopies(matches))
      throw new KustardError(`the var ${name} fits several objects: ${showAll(matches)}`, place);
    const fieldPath = entry.child('fieldref', ['fieldPath']).text('fieldPath') || 'metadata.name';
    mergeVars(vars, new Map([[name, { name, objects, wanted: showIdentity(wanted), fieldPath, place }]]));
  }
}

/** A var's value. A map or a list has none that could be written. */
function readVar(one: Var, set: ResourceSet, named: NamedObjects): Scalar | undefined {
  const { name, wanted, fieldPath, place } = one;
  const objects = one.objects.filter((object) => set.has(object));
  if (objects.length === 0) {
    const hint = 'The objref needs its apiVersion too.';
    throw new KustardError(`the var ${name} names ${wanted}, which is not in the build`, place, hint);
  }
  const path = splitFieldPath(fieldPath.replace(/\[(\d+)\](?=\.|$)/g, '.$1'));
  const [value, ...others] = objects.map((object) => {
    // An overlay may have brought the real object since the var was declared.
    const real = named.realFor(object);
    return readField(one, path, lookup(real.doc, path) ? real : object);
  });
  if (others.every((other) => sameValue(other, value))) return value;
  throw new KustardError(`the var ${name} has local copies that disagree on ${fieldPath}: ${showAll(objects)}`, place);
}

function readField({ name, fieldPath, place }: Var, path: readonly string[], object: Resource): Scalar | undefined {
  const node = lookup(object.doc, path);
  if (!node)
    throw new KustardError(`the var ${name} names ${fieldPath}, which ${showIdentity(object.id)} lacks`, place);
  if (node.kind !== 'scalar') return undefined;
  const isText = readsAsText(node) || node.type === 'null' || node.type === 'timestamp';
  return isText
    ? stringNode(node.text, node)
    : scalarNode({ text: varText(node, false), type: node.type, place: node });
}

/** Fills `$(NAME)` in the fields that allow it. There, `$$` becomes `$`, and an unknown name stays. */
export function resolveVars(build: BuildContext, set: ResourceSet, vars: Vars, config: FieldConfig): void {
  if (vars.size === 0) return;
  const named = new NamedObjects(set, build.catalog);
  const values = new Map(Array.from(vars.values(), (one) => [one.name, readVar(one, set, named)]));
  const unused = new Set(vars.keys());
  const use = (name: string): Scalar | undefined => {
    const value = values.get(name);
    if (value) build.charge(value.text.length, value);
    if (value) unused.delete(name);
    return value;
  };
  const useInText = (name: string): Scalar | undefined => {
    const value = use(name);
    return value?.type === 'float' ? value.with({ text: varText(value, true) }) : value;
  };
  const fillScalar = (node: Scalar): Scalar => {
    if (!readsAsText(node)) return node;
    const whole = /^\$\(([^)]*)\)$/.exec(node.text);
    const value = whole ? use(whole[1] as string) : undefined;
    const { text, secret } = value ?? expand(node, useInText);
    if (text === node.text && node.type === 'string') return node;
    return node.with({ text, type: value?.type ?? 'string', place: value ?? node, typing: 'typed', secret });
  };
  for (const resource of set) {
    const specs = (resource.settings['crd-aware'] ? withRollouts(config) : config).varReference;
    build.write(set, resource, { step: 'vars', place: NOWHERE }, (draft) => {
      const fill = (node: Node): Node => (node.kind === 'scalar' ? draft.update(node, fillScalar) : node);
      draft.doc = editFields(draft.doc, resource.id, specs, false, (node) => {
        if (node?.kind === 'list') refuseOtherThanText(node);
        return node && (node.kind === 'scalar' ? fill(node) : node.map(fill));
      });
    });
  }
  for (const name of unused) {
    build.warn({ code: 'no-match', message: `the var ${name} is used nowhere`, place: (vars.get(name) as Var).place });
  }
}

function refuseOtherThanText({ items }: ListNode): void {
  const wrong = items.find((item) => !readsAsText(item));
  if (!wrong) return;
  const reason = `vars are filled into this list, so each item must be a string${isNull(wrong) ? '' : ' in quotes'}`;
  throw new KustardError(reason, wrong);
}

function expand(node: Scalar, valueFor: (name: string) => Scalar | undefined): Scalar {
  const { text } = node;
  if (!text.includes('$')) return node;
  // Past the last closing parenthesis no name can end, so nothing there is searched twice.
  const end = text.lastIndexOf(')') + 1;
  const pieces = text
    .slice(0, end)
    .split(/(\$\$|\$\([^)]*\))/)
    .map((piece, index) => (index % 2 === 0 ? piece : piece === '$$' ? '$' : (valueFor(piece.slice(2, -1)) ?? piece)));
  return joinTexts([...pieces, text.slice(end).replaceAll('$$', '$')], node);
}
