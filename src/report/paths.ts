import { KustardError } from '../diagnostics/error.js';
import { NOWHERE } from '../diagnostics/place.js';
import { didYouMean } from '../diagnostics/suggest.js';
import { hide, shownKey, shownText } from '../secrets/mask.js';
import { type ListNode, type Node, nodeAt, textOf } from '../yaml/tree.js';

/** A map's key, a list's index, or the item of a list whose `key` has a value. */
export type Step = string | number | { readonly key: string; readonly value: string };
export type FieldPath = readonly Step[];

/** The names of a list's items, if each has one of its own. Names survive the moves that patches make. */
export function itemNames(list: ListNode): string[] | undefined {
  const names = list.items.map((item) => textOf(nodeAt(item, 'name')));
  return names.every(Boolean) && new Set(names).size === names.length ? names : undefined;
}

export function childAt(node: Node | undefined, step: Step): Node | undefined {
  if (typeof step === 'string') return nodeAt(node, step);
  if (node?.kind !== 'list') return undefined;
  if (typeof step === 'number') return node.items[step];
  return node.items.find((item) => textOf(nodeAt(item, step.key)) === step.value);
}

export function valueAt(node: Node | undefined, path: FieldPath): Node | undefined {
  return path.reduce(childAt, node);
}

/** A path as `findField` reads it back. Keys and names that are secret in one of the `roots` are hidden. */
export function showPath(path: FieldPath, ...roots: (Node | undefined)[]): string {
  const bracketed = (text: string): string => (/^[\w./:@-]+$/.test(text) ? text : JSON.stringify(text));
  let nodes = roots;
  const steps = path.map((step) => {
    nodes = nodes.map((node) => childAt(node, step));
    if (typeof step === 'number') return `[${step}]`;
    if (typeof step !== 'string') {
      const shown = nodes.map((item) => item && shownText(nodeAt(item, step.key)));
      return `[${step.key}=${bracketed(shown.find((text) => text && text !== step.value) ?? step.value)}]`;
    }
    const key = shownKey(step, ...nodes);
    return /^[\w-]+$/.test(key) ? `.${key}` : `[${bracketed(key)}]`;
  });
  return steps.join('').replace(/^\./, '');
}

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

/** The step that the first words name in a node, and how many words it took. */
function firstStep(node: Node, words: readonly string[]): [Step, number] | undefined {
  const word = words[0] as string;
  if (node.kind === 'map') {
    // A key may have dots of its own, as in metadata.labels.app.kubernetes.io/name.
    const keys = words.map((_, index) => unquote(words.slice(0, index + 1).join('.')));
    const index = keys.findLastIndex((key) => node.get(key));
    return index < 0 ? undefined : [keys[index] as string, index + 1];
  }
  if (node.kind !== 'list') return undefined;
  const [, key = 'name', value = word] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  const step = /^\d+$/.test(word) ? Number(word) : { key, value: unquote(value) };
  const item = childAt(node, step);
  if (!item) return undefined;
  return [itemNames(node) ? { key: 'name', value: textOf(nodeAt(item, 'name')) } : step, 1];
}

/** Reads a path that a person typed against the versions of an object, and takes the first version that has it. */
export function findField(text: string, versions: readonly Node[]): FieldPath {
  const words = splitPath(text);
  let furthest: { path: Step[]; node: Node; used: number } | undefined;
  for (const version of versions) {
    const at = { path: [] as Step[], node: version, used: 0 };
    while (at.used < words.length) {
      const [step, count] = firstStep(at.node, words.slice(at.used)) ?? [];
      if (step === undefined) break;
      at.path.push(step);
      at.node = childAt(at.node, step) as Node;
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
