import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import type { BuiltObject } from '../../engine/interfaces/request.js';
import { splitApiVersion } from '../../kubernetes/identity.js';
import { hide, shownText } from '../../secrets/mask.js';
import { type ObjectName, objectName, showObject } from '../fields/objects.js';

const MOST_LISTED = 12;

export function listed(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length - MOST_LISTED;
  return distinct.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more.` : '.');
}

interface Candidate<T> extends ObjectName {
  readonly object: T;
}

function readWanted(text: string): { type: string; namespace: string | undefined; name: string } {
  const [, type, namespace, name] = /^([^/]+)\/(?:([^/]+)\/)?(.+)$/s.exec(text) ?? [];
  if (type && name) return { type, namespace, name };
  throw new KustardError(`${JSON.stringify(text)} is not KIND/NAME`, NOWHERE, 'Write it like Deployment/web.');
}

function ofType<T extends BuiltObject>(objects: readonly T[], type: string): Candidate<T>[] {
  const all = objects.map((object) => ({ object, ...objectName(hide(object.doc)) }));
  return all.filter((candidate) =>
    typeSpellings(candidate).some((spelling) => spelling.toLowerCase() === type.toLowerCase()),
  );
}

/** The objects that `KIND/NAME` or `KIND/NAMESPACE/NAME` fits. A final name counts first, then those before it. */
export function objectsNamed<T extends BuiltObject>(objects: readonly T[], text: string): T[] {
  const { type, namespace, name } = readWanted(text);
  const candidates = ofType(objects, type).filter((candidate) => !namespace || candidate.namespace === namespace);
  const matches = [
    candidates.filter((candidate) => candidate.name === name),
    candidates.filter(({ object }) => object.nameWithoutHash === name),
    candidates.filter(({ object }) => object.history?.some(({ doc }) => objectName(doc).name === name)),
  ].find((found) => found.length);
  return matches?.map(({ object }) => object) ?? [];
}

export function ambiguous(objects: readonly BuiltObject[], text: string): KustardError {
  const names = tellApart(objects.map(({ doc }) => objectName(hide(doc))));
  return new KustardError(`${text} fits several objects`, NOWHERE, `Name one: ${listed(names)}`);
}

export function noSuchObject(objects: readonly BuiltObject[], text: string): KustardError {
  const { type, namespace } = readWanted(text);
  const kinds = objects.map(({ doc }) => shownText(doc.get('kind')));
  const names = ofType(objects, type).map((candidate) =>
    showObject({ ...candidate, namespace: namespace ? candidate.namespace : '' }),
  );
  const hint = names.length
    ? (didYouMean(text, names) ?? `It has ${listed(names)}`)
    : (didYouMean(type, kinds) ?? (kinds.length ? `Its kinds are ${listed(kinds)}` : 'It is empty.'));
  return new KustardError(`the output has no ${text}`, NOWHERE, hint);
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
