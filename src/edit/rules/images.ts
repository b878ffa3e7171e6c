import { KustardError } from '../../diagnostics/error.js';
import { field } from '../../engine/kustomization/field-names.js';
import { splitImage } from '../../kubernetes/image.js';
import { isSimple, simpleMatchAt } from '../../resource/paths/pattern.js';
import { type MapNode, mapNode, type Node, type Scalar, stringNode } from '../../yaml/tree.js';
import { listField, textField, withListField, withoutField } from './fields.js';
import { entriesByName, inWorkingOrder } from './named-entries.js';

const KEEP = '*';

/** What an unset variable leaves behind. kustomize would write an entry without that part, and so undo the old one's. */
const GAPS: readonly (readonly [pattern: RegExp, part: string])[] = [
  [/@(?:\w+:)?$/, 'an empty digest'],
  [/:(?:@|$)/, 'an empty tag'],
  [/(?:^|=)(?:$|[=:@/])|\/(?:$|[=:@/])/, 'an empty name, or an empty part of one'],
  [/:[-.][^/]*$/, 'a tag that starts with - or .'],
];

/** `set image`: each override is `[old=]name[:tag][@digest]`, and replaces the whole entry of that name. */
export function setImages(kustomization: MapNode, overrides: readonly Scalar[]): MapNode {
  const old = entriesByName([...listField(kustomization, 'images'), ...listField(kustomization, 'imageTags')]);
  const entries = new Map([...old, ...overrides.map((override) => imageEntry(override, old))]);
  return withListField(withoutField(kustomization, 'imageTags'), 'images', inWorkingOrder(entries, reaches));
}

function gapIn({ text }: Scalar): string | undefined {
  return GAPS.find(([pattern]) => pattern.test(text))?.[1];
}

function refuseGap(override: Scalar): void {
  const gap = gapIn(override);
  if (!gap) return;
  throw new KustardError(
    `the image override ${JSON.stringify(override.text)} has ${gap}`,
    override,
    'A variable may be unset.',
  );
}

/**
 * For Argo CD's edits. Its details page lacks most variables, and only the build can tell that page from a render. So
 * an override with a gap becomes an entry that matches nothing, which `refusePostponedImages` finds.
 */
export function setImagesOrPostpone(kustomization: MapNode, overrides: readonly Scalar[]): MapNode {
  const edited = setImages(
    kustomization,
    overrides.filter((override) => !gapIn(override)),
  );
  const postponed = overrides.filter(gapIn).map((override) => mapNode([['name', override]]));
  return withListField(edited, 'images', [...listField(edited, 'images'), ...postponed]);
}

export function refusePostponedImages(kustomization: MapNode): void {
  for (const entry of listField(kustomization, 'images')) {
    const name = entry.kind === 'map' && entry.keys.length === 1 ? entry.get('name') : undefined;
    if (name?.kind === 'scalar') refuseGap(name);
  }
}

/** Whether the second entry may match an image that the first one matches or writes. */
function reaches(first: Node, second: Node): boolean {
  const pattern = splitImage(textField(second, 'name')).name;
  const names = ['name', 'newName'].map((key) => splitImage(textField(first, key)).name);
  return !isSimple(pattern) || names.some((name) => name.length === pattern.length && simpleMatchAt(pattern, name, 0));
}

/** A part that is `*` comes from the entry that is replaced. */
function imageEntry(override: Scalar, old: ReadonlyMap<string, Node>): [string, MapNode] {
  const { text } = override;
  const equals = text.indexOf('=');
  const oldName = text.slice(0, Math.max(equals, 0));
  const { name, tag: newTag, digest } = splitImage(text.slice(equals + 1));
  refuseGap(override);
  if (name === text) {
    const hint = 'Write name:tag, name@digest, old=name or old=name:tag.';
    throw new KustardError(`the image override ${JSON.stringify(text)} changes nothing`, override, hint);
  }
  const key = oldName || name;
  const replaced = old.get(key);
  const parts = Object.entries({ newName: oldName && name, newTag, digest }).flatMap(
    ([part, given]): [string, Node][] => {
      const value = given === KEEP ? field(replaced, part) : given && stringNode(given, override);
      return value ? [[part, value]] : [];
    },
  );
  // An override from the command line has no place of its own, and takes that of the entry.
  const place = override.source ? override : replaced;
  return [key, mapNode([['name', stringNode(key, override)], ...parts], place)];
}

/** The override that gives this entry, if there is one. */
export function imageOverride(entry: Node): string | undefined {
  const part = (key: string): string => textField(entry, key);
  const [name, newName, tag, digest] = [part('name'), part('newName'), part('newTag'), part('digest')];
  if (!name || part('tagSuffix') || !(newName || tag || digest)) return undefined;
  const change = `${tag && `:${tag}`}${digest && `@${digest}`}`;
  if (newName) return `${name}=${newName}${change}`;
  return splitImage(name).name === name ? name + change : `${name}=${KEEP}${change}`;
}
