import { locate } from '../../diagnostics/place.js';
import type { BuiltObject, Cause } from '../../engine/interfaces/request.js';
import { hide } from '../../secrets/mask.js';
import { readDocuments } from '../../yaml/read.js';
import { ListNode, MapNode, type Node, type Scalar, scalarsIn } from '../../yaml/tree.js';
import { writeDocuments } from '../../yaml/write.js';
import { sharedFolders } from '../fields/folders.js';
import type { Line } from '../fields/lines.js';
import { placesOf, writesTo } from './history.js';

/** Origins line up in one column, unless a line is longer than this. */
const WIDEST_COLUMN = 60;
const LONG_FOLDER = 24;

/** The object as YAML, with the last write to each value in a comment beside it. */
export function explainObject(object: BuiltObject): Line[] {
  const origins = lastWrites(object);
  const text = writeDocuments([oneValuePerLine(hide(object.doc))]);
  // Reading the text back tells on which line each value stands.
  const printed = scalarsIn(readDocuments({ name: '', text })[0]);
  const notes = new Map(
    scalarsIn(object.doc).map((scalar, index) => [printed[index] && locate(printed[index])?.line, origins.get(scalar)]),
  );
  const lines = text.replace(/\n$/, '').split('\n');
  const column = lines.reduce(
    (widest, line, index) =>
      notes.has(index + 1) && line.length <= WIDEST_COLUMN ? Math.max(widest, line.length) : widest,
    0,
  );
  const folder = longStart([...notes.values()].flatMap((origin) => origin?.place || []));
  const annotated = lines.map((line, index): Line => {
    const origin = notes.get(index + 1);
    if (!origin) return [[line, 'plain']];
    const style = origin.first ? 'note' : 'alert';
    return [
      [line.padEnd(column), 'plain'],
      [`  # ${`${origin.place.slice(folder.length)} ${origin.step}`.trim()}`, style],
    ];
  });
  return folder ? [[[`# Paths are relative to ${folder}`, 'note']], ...annotated] : annotated;
}

/** A long start that all places share, which would push each origin off the screen. Each keeps one folder's name. */
function longStart(places: readonly string[]): string {
  const start = sharedFolders(places)
    .slice(0, -1)
    .map((name) => `${name}/`)
    .join('');
  return start.length >= LONG_FOLDER ? start : '';
}

/** Steps that give a value the place of another, which may be in the same object. */
const COPIES_PLACES: readonly Cause['step'][] = ['replacement', 'reference'];

interface LastWrite {
  readonly place: string;
  readonly step: Cause['step'];
  /** Whether the value is as the object first had it. */
  readonly first: boolean;
}

function lastWrites(object: BuiltObject): Map<Scalar, LastWrite> {
  const origins = new Map<Scalar, LastWrite>();
  // A step may make a new node for a value that it does not change.
  const byValue = new Map<string, LastWrite>();
  const copiedNames = finalNames(object);
  object.history?.forEach(({ cause, doc }, index) => {
    for (const scalar of scalarsIn(doc).filter((candidate) => !origins.has(candidate))) {
      const key = JSON.stringify([scalar.source?.name, scalar.offset, scalar.text]);
      const copied = copiedNames.get(scalar);
      const earlier = copied ? origins.get(copied) : COPIES_PLACES.includes(cause.step) ? undefined : byValue.get(key);
      const origin = earlier ?? { place: placesOf(cause, scalar)[0], step: cause.step, first: index === 0 };
      origins.set(scalar, origin);
      if (scalar.source) byValue.set(key, origin);
    }
  });
  return origins;
}

/** Each tracked name in its final form, with the form in which a replacement wrote it. The replacement is its origin. */
function finalNames(object: BuiltObject): Map<Node | undefined, Scalar> {
  const changes = writesTo(object).flatMap(({ cause, changes }) => (cause.step === 'reference' ? changes : []));
  return new Map(
    changes.flatMap(({ before, after }) => (before?.kind === 'scalar' && before.links ? [[after, before]] : [])),
  );
}

/** Undoes the styles that would put several values on a line, or leave no room for a comment on a value's first. */
function oneValuePerLine(node: Node): Node {
  const { source, offset } = node;
  if (node.kind === 'map') return new MapNode(node.keys, node.values.map(oneValuePerLine), source, offset);
  if (node.kind === 'list') return new ListNode(node.items.map(oneValuePerLine), source, offset);
  if (node.type === 'null' && !node.text) return node.with({ text: 'null' });
  return node.text.includes('\n') ? node.with({ style: 'literal' }) : node;
}
