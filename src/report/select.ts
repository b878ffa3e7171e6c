import type { BuiltObject } from '../build/request.js';
import { KustardError } from '../yaml/error.js';
import { NOWHERE } from '../yaml/source.js';
import { didYouMean } from '../yaml/suggest.js';
import { type ObjectName, objectName, showObject } from './objects.js';

const MOST_LISTED = 12;

function listed(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length - MOST_LISTED;
  return distinct.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more.` : '.');
}

/** The object that `KIND/NAME` or `KIND/NAMESPACE/NAME` means. Its final name counts first, then those it had before. */
export function selectObject(objects: readonly BuiltObject[], text: string): BuiltObject {
  const [, type, namespace, name] = /^([^/]+)\/(?:([^/]+)\/)?(.+)$/s.exec(text) ?? [];
  if (!type || !name) {
    throw new KustardError(`${JSON.stringify(text)} is not KIND/NAME`, NOWHERE, 'Write it like Deployment/web.');
  }
  const all = objects.map((object) => ({ object, ...objectName(object.doc) }));
  const ofKind = all.filter(({ kind, group }) =>
    [kind, `${kind}.${group}`].some((spelling) => spelling.toLowerCase() === type.toLowerCase()),
  );
  const candidates = ofKind.filter((candidate) => !namespace || candidate.namespace === namespace);
  const matches = [
    candidates.filter((candidate) => candidate.name === name),
    candidates.filter(({ object }) => object.nameWithoutHash === name),
    candidates.filter(({ object }) => object.history?.some(({ doc }) => objectName(doc).name === name)),
  ].find((found) => found.length);
  if (matches?.length === 1 && matches[0]) return matches[0].object;
  if (matches)
    throw new KustardError(`${text} fits several objects`, NOWHERE, `Name one: ${listed(tellApart(matches))}`);

  const kinds = all.map(({ kind }) => kind);
  const names = ofKind.map((candidate) =>
    showObject({ ...candidate, namespace: namespace ? candidate.namespace : '' }),
  );
  const hint = ofKind.length
    ? (didYouMean(text, names) ?? `It has ${listed(names)}`)
    : (didYouMean(type, kinds) ?? (kinds.length ? `Its kinds are ${listed(kinds)}` : 'It is empty.'));
  throw new KustardError(`the output has no ${text}`, NOWHERE, hint);
}

function tellApart(names: readonly ObjectName[]): string[] {
  const oneGroup = new Set(names.map(({ group }) => group)).size === 1;
  return names.map((name) => showObject(oneGroup ? name : { ...name, kind: `${name.kind}.${name.group}` }));
}
