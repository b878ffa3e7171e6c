import { KustardError } from '../diagnostics/error.js';
import { NOWHERE } from '../diagnostics/place.js';
import { didYouMean } from '../diagnostics/suggest.js';
import type { BuiltObject } from '../engine/interfaces/request.js';
import { splitApiVersion } from '../kubernetes/identity.js';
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
  const ofKind = all.filter((candidate) =>
    typeSpellings(candidate).some((spelling) => spelling.toLowerCase() === type.toLowerCase()),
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

/** As kubectl spells a type: `Deployment`, `Deployment.apps` and `Deployment.v1.apps`. */
function typeSpellings({ kind, apiVersion }: ObjectName): string[] {
  const { group, version } = splitApiVersion(apiVersion);
  return [[kind], [kind, group], [kind, version, group]].map((parts) => parts.filter(Boolean).join('.'));
}

/** The shortest spelling that is each object's alone. */
function tellApart(names: readonly ObjectName[]): string[] {
  const spelt = (level: number): string[] =>
    names.map((name) => showObject({ ...name, kind: typeSpellings(name)[level] as string }));
  const isClear = (level: number): boolean =>
    new Set(spelt(level)).size === names.length && (level === 0 || names.every(({ group }) => group));
  return spelt([0, 1].find(isClear) ?? 2);
}
