import { KustardError } from '../../../diagnostics/error.js';
import { fitsGvk, showIdentity } from '../../../kubernetes/identity.js';
import { isWrittenNull } from '../../../quirks/typing.js';
import { hintForMissing, showAll } from '../../../resource/describe.js';
import { areCopies, meantCopies } from '../../../resource/local-copies.js';
import { hintForPath, lookup, withIndexes } from '../../../resource/paths/lookup.js';
import type { Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';
import { partRange, sliceText } from '../../../resource/text.js';
import { sameValue } from '../../../yaml/equal.js';
import { resolvePlain } from '../../../yaml/scalars.js';
import { type Node, nodeAt } from '../../../yaml/tree.js';
import type { Scope } from '../../scope/scope.js';
import type { OpenTexts } from './open-texts.js';
import type { FieldPath, SourceSpec } from './read.js';

/** The one object that a source names. Among local copies, any will do if they agree on the field. */
export function findSource(scope: Scope, set: ResourceSet, source: SourceSpec): Resource {
  const { id: wanted, place } = source;
  const lists = (['name', 'kind'] as const)
    .filter((field) => wanted[field])
    .map((field) => set.candidates(field, wanted[field]));
  const matches = set.filter(lists, (resource) =>
    resource.everHad(
      (id) =>
        (!wanted.name || wanted.name === id.name) &&
        (!wanted.namespace || wanted.namespace === (id.namespace || 'default')) &&
        fitsGvk(id, wanted),
    ),
  );
  const shown = `the replacement's source ${showIdentity(wanted)}`.trim();
  if (matches.length === 0) throw new KustardError(`${shown} matches no object`, place, hintForMissing(set, wanted));
  if (matches.length > 1 && !areCopies(matches))
    throw new KustardError(`${shown} matches several objects: ${showAll(matches)}`, place);
  const [first, ...others] = meantCopies(matches, scope.layer) as [Resource, ...Resource[]];
  const differing = others.find((other) => !agree(readSource(scope, first, source), readSource(scope, other, source)));
  if (differing) {
    const reason = `${shown} has local copies that disagree on ${source.path.text}: ${showAll([first, differing])}`;
    throw new KustardError(
      reason,
      place,
      'Give this kustomization a copy of its own, or move the replacement into the branches.',
    );
  }
  return first;
}

function agree(a: Node, b: Node): boolean {
  if (!sameValue(a, b)) return false;
  // The names of copies are alike until the hash, which depends on their data.
  const [one, other] = [a, b].map((node) =>
    node.kind === 'scalar' ? (node.links?.[0]?.object as Resource | undefined) : undefined,
  );
  return !one?.state.wantsHash || !other || sameValue(one.doc.delete('metadata'), other.doc.delete('metadata'));
}

/** The value that a source gives. A name that is to be followed carries a link to its object. */
function readSource(scope: Scope, resource: Resource, { path, options, place }: SourceSpec): Node {
  const node = lookup(resource.doc, path.parts);
  const isEmpty =
    node?.kind === 'map'
      ? node.keys.length === 0
      : node?.kind === 'list'
        ? node.items.length === 0
        : isWrittenNull(node);
  if (!node || isEmpty) {
    const hint = hintForPath(resource.doc, path.parts);
    throw new KustardError(`${showIdentity(resource.id)} has nothing at ${path.text}`, path.place, hint);
  }
  if (options.delimiter) {
    if (node.kind !== 'scalar')
      throw new KustardError(`a delimiter needs text, but ${path.text} holds a ${node.kind}`, place);
    const range = partRange(node.text, options.delimiter, options.index);
    if (!range)
      throw new KustardError(
        `${path.text} of ${showIdentity(resource.id)} has no part with index ${options.index}`,
        place,
      );
    const part = sliceText(node, ...range);
    return node.type === 'string' ? part : part.with({ type: resolvePlain(part.text) });
  }
  const tracking = scope.settings['name-tracking'];
  const isTracked = tracking === 'all' || (tracking === 'generated' && resource.state.generated);
  const isName =
    node.kind === 'scalar' &&
    path.parts.length === 2 &&
    node === nodeAt(resource.doc, 'metadata', 'name') &&
    path.parts[0] === 'metadata';
  if (!isTracked || !isName) return node;
  return node.with({ links: [{ start: 0, end: node.text.length, object: resource }] });
}

/** A source's value while its replacement runs. In kustomize, one that overwrites its own source goes on with the new value. */
export class LiveSource {
  value: Node;
  /** In kustomize, the value would hold the annotations that it keeps for itself. */
  readonly holdsBuildState: boolean;
  #doc: Node;
  /** The very field that was read, for as long as it is a part of the object. */
  #spec: SourceSpec | undefined;

  constructor(
    private readonly scope: Scope,
    private readonly resource: Resource,
    spec: SourceSpec,
    private readonly texts: OpenTexts,
  ) {
    texts.closeIfRead(resource, spec.path);
    this.value = readSource(scope, resource, spec);
    this.#doc = resource.doc;
    this.holdsBuildState = resource.hasBuildState && /^metadata(\.annotations)?$/.test(spec.path.text);
    const path = { ...spec.path, parts: withIndexes(resource.doc, spec.path.parts) };
    this.#spec = spec.options.delimiter ? undefined : { ...spec, path };
  }

  noteWrite(target: Resource, { parts: written }: FieldPath): void {
    if (target !== this.resource || !this.#spec) return;
    this.texts.closeIfRead(target, this.#spec.path);
    const { parts } = this.#spec.path;
    const above = parts.slice(0, written.length);
    const replacesParent =
      this.value.kind !== 'scalar' &&
      above.length < parts.length &&
      lookup(this.#doc, above) !== lookup(target.doc, above);
    this.#doc = target.doc;
    if (replacesParent || !lookup(target.doc, parts)) this.#spec = undefined;
    else this.value = readSource(this.scope, target, this.#spec);
  }
}
