import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { hide } from '../../secrets/mask.js';
import { type Node, nodeAt, textOf } from '../../yaml/tree.js';
import { childAt, itemNames, type Segment, showPath, type ValuePath } from '../fields/paths.js';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const WORD = new RegExp(String.raw`\.?(?:\[((?:${QUOTED}|[^\]"])+)\]|((?:\\.|[^.[\\])+))`, 'gy');

function splitPath(text: string): string[] {
  const words = [...text.matchAll(WORD)];
  if (!words.length || words.map(([whole]) => whole).join('') !== text) {
    const hint = 'Write it like spec.containers[name=web].args[0] or metadata.labels[app.kubernetes.io/name].';
    throw new KustardError(`${JSON.stringify(text)} is not a field's path`, NOWHERE, hint);
  }
  return words.map(([, bracketed, bare = '']) => bracketed ?? bare.replace(/\\(.)/g, '$1'));
}

function unquote(word: string): string {
  try {
    return word.startsWith('"') ? JSON.parse(word) : word;
  } catch {
    return word;
  }
}

/** The segment that the first words name in a node, and how many words it took. */
function firstSegment(node: Node, words: readonly string[]): [Segment, number] | undefined {
  const word = words[0] as string;
  if (node.kind === 'map') {
    // A key may have dots of its own, as in metadata.labels.app.kubernetes.io/name.
    const keys = words.map((_, index) => unquote(words.slice(0, index + 1).join('.')));
    const index = keys.findLastIndex((key) => node.get(key));
    return index < 0 ? undefined : [keys[index] as string, index + 1];
  }
  if (node.kind !== 'list') return undefined;
  const [, key = 'name', value = word] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  const segment = /^\d+$/.test(word) ? Number(word) : { key, value: unquote(value) };
  const item = childAt(node, segment);
  if (!item) return undefined;
  return [itemNames(node) ? { key: 'name', value: textOf(nodeAt(item, 'name')) } : segment, 1];
}

/** Reads a path that a person typed against the versions of an object, and takes the first version that has it. */
export function findField(text: string, versions: readonly Node[]): ValuePath {
  const words = splitPath(text);
  let furthest: { path: Segment[]; node: Node; used: number } | undefined;
  for (const version of versions) {
    const at = { path: [] as Segment[], node: version, used: 0 };
    while (at.used < words.length) {
      const [segment, count] = firstSegment(at.node, words.slice(at.used)) ?? [];
      if (segment === undefined) break;
      at.path.push(segment);
      at.node = childAt(at.node, segment) as Node;
      at.used += count as number;
    }
    if (at.used === words.length) return at.path;
    if (!furthest || at.used > furthest.used) furthest = at;
  }
  const { path, node, used } = furthest as NonNullable<typeof furthest>;
  const word = words[used] as string;
  throw new KustardError(
    `${showPath(path, ...versions) || 'the object'} has no ${word}`,
    NOWHERE,
    choicesIn(hide(node), word),
  );
}

const MOST_CHOICES = 20;

function choicesIn(node: Node, word: string): string {
  if (node.kind === 'scalar') return 'It is a single value.';
  const names = node.kind === 'map' ? node.keys : itemNames(node)?.map((name) => `name=${name}`);
  if (!names?.length)
    return node.kind === 'list' ? `It has ${node.items.length} items, counted from 0.` : 'It is empty.';
  const more = names.length > MOST_CHOICES ? ', …' : '.';
  return didYouMean(word, names) ?? `It has ${names.slice(0, MOST_CHOICES).join(', ')}${more}`;
}
