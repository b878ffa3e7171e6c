import { KustardError } from '../../diagnostics/error.js';
import { fieldSpec } from '../../kubernetes/fields/field-spec.js';
import { showIdentity } from '../../kubernetes/identity.js';
import { datesAsTimestamps } from '../../quirks/retype.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { writeJson } from '../../yaml/json.js';
import { type MapNode, mapNode, type Node, stringNode } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import { digest } from '../load/digest.js';
import { linkedObjects, resolveLinks } from './links.js';

/** What goes into the hash of each kind: the fields that always do, and one that does when it is a map. */
const HASHED = new Map([
  ['ConfigMap', { always: ['data'], optional: 'binaryData' }],
  ['Secret', { always: ['data', 'type'], optional: 'stringData' }],
]);

/** Keeps the hash from spelling words or looking like a number. */
const LETTERS: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

const NAME = [fieldSpec({}, 'metadata/name', true)];

function hashedPart({ doc, id }: Resource): MapNode {
  const fields = HASHED.get(id.kind);
  if (!fields) return doc;
  const content = (node: Node | undefined): Node =>
    !node ? stringNode('') : node.kind === 'scalar' && !node.links ? stringNode(node.text) : node;
  const optional = doc.get(fields.optional);
  return mapNode([
    ['kind', stringNode(id.kind)],
    // kustomize means to hash the name too, but always finds it empty.
    ['name', stringNode('')],
    ...fields.always.map((field) => [field, content(doc.get(field))] as const),
    ...(optional?.kind === 'map' ? [[fields.optional, optional] as const] : []),
  ]);
}

function addHash(build: BuildContext, set: ResourceSet, resource: Resource): void {
  const part = resource.state.holdsLinks ? resolveLinks(hashedPart(resource), set) : hashedPart(resource);
  const json = writeJson(datesAsTimestamps(part), { sortKeys: true, goEscapes: true });
  const suffix = digest(json)
    .slice(0, 10)
    .replace(/[013ae]/g, (digit) => LETTERS[digit] as string);
  const { id, place } = resource;
  resource.remember();
  resource.note({ nameWithoutHash: id.name });
  build.write(set, resource, { step: 'rename', place }, (draft) => draft.setText(NAME, () => `${id.name}-${suffix}`));
}

/** Adds the hash to each name that wants one. An object whose data holds another's name is hashed after that one. */
export function addHashes(build: BuildContext, set: ResourceSet): void {
  const waiting = new Set([...set].filter((resource) => resource.state.wantsHash));
  const needs = (resource: Resource): Resource[] =>
    resource.state.holdsLinks ? linkedObjects(hashedPart(resource), set) : [];
  for (const first of waiting) {
    const trail = new Map([[first, needs(first)]]);
    const stack = [first];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = trail.get(top)?.pop();
      if (!next) {
        addHash(build, set, top);
        waiting.delete(top);
        trail.delete(top);
        stack.pop();
      } else if (trail.has(next)) throw cycle(stack.slice(stack.indexOf(next)));
      else if (waiting.has(next)) {
        trail.set(next, needs(next));
        stack.push(next);
      }
    }
  }
}

function cycle(members: readonly Resource[]): KustardError {
  const [first] = members as [Resource];
  const names = [...members, first].map(({ id }) => showIdentity(id)).join(' -> ');
  const error = new KustardError(
    `no hash can be made, because the data of each holds the name of the next: ${names}`,
    first.place,
    'Set disableNameSuffixHash for one of them, or name-tracking: off where the replacement is written.',
  );
  return first.layer.blame(error);
}
