import { KustardError } from '../diagnostics/error.js';
import type { Place } from '../diagnostics/place.js';
import { field } from '../engine/kustomization/field-names.js';
import { splitImage } from '../kubernetes/image.js';
import { type MapNode, mapNode, type Node, stringNode, textOf } from '../yaml/tree.js';

const KEEP = '*';

/** The `images` entry for `[old=]name[:tag][@digest]`. A part that is `*` comes from the entry that it replaces. */
export function imageEntry(override: string, place: Place, entryOf: (name: string) => Node | undefined): MapNode {
  const equals = override.indexOf('=');
  const old = override.slice(0, Math.max(equals, 0));
  const { name, tag: newTag, digest } = splitImage(override.slice(equals + 1));
  if (name === override || !(old || name)) {
    const hint = 'Write name:tag, name@digest, old=name or old=name:tag.';
    throw new KustardError(`the image override ${JSON.stringify(override)} changes nothing`, place, hint);
  }
  const replaced = entryOf(old || name);
  const parts = Object.entries({ newName: old && name, newTag, digest }).flatMap(([key, text]): [string, Node][] => {
    const value = text === KEEP ? field(replaced, key) : text && stringNode(text, place);
    return value ? [[key, value]] : [];
  });
  return mapNode([['name', stringNode(old || name, place)], ...parts], place);
}

/** The override that gives this entry, if there is one. */
export function imageOverride(entry: Node): string | undefined {
  const part = (key: string): string => textOf(field(entry, key));
  const [name, newName, tag, digest] = [part('name'), part('newName'), part('newTag'), part('digest')];
  if (!name || part('tagSuffix') || !(newName || tag || digest)) return undefined;
  const change = `${tag && `:${tag}`}${digest && `@${digest}`}`;
  if (newName) return `${name}=${newName}${change}`;
  return splitImage(name).name === name ? name + change : `${name}=${KEEP}${change}`;
}
