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
  const gap = GAPS.find(([pattern]) => pattern.test(text))?.[1];
  if (gap || name === text) {
    const hint = gap ? 'A variable may be unset.' : 'Write name:tag, name@digest, old=name or old=name:tag.';
    const fault = gap ? `has ${gap}` : 'changes nothing';
    throw new KustardError(`the image override ${JSON.stringify(text)} ${fault}`, override, hint);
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
