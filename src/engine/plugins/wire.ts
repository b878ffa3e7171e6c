/** Objects as programs get them. Programs were written against kustomize, and some read its text with `sed`. */
import type { Identity } from '../../kubernetes/identity.js';
import { pairValue, setAt, withStringPairs } from '../../resource/metadata.js';
import { fromValue } from '../../yaml/json.js';
import { listNode, type MapNode, mapNode, type Node, stringNode } from '../../yaml/tree.js';
import { writeDocuments } from '../../yaml/write.js';

export interface Sent {
  readonly id: Identity;
  readonly doc: MapNode;
}

const IDS = ['internal.config.kubernetes.io/id', 'config.k8s.io/id'];
const INDEXES = ['internal.config.kubernetes.io/index', 'config.kubernetes.io/index'];
const IDENTITY = 'kustomize.config.k8s.io/id';
/** Function libraries add these on their own. */
const OTHER_MARKS = [
  'internal.config.kubernetes.io/path',
  'config.kubernetes.io/path',
  'internal.config.kubernetes.io/seqindent',
  'internal.config.kubernetes.io/annotations-migration-resource-id',
];

/** With sorted keys, in blocks, and with quotes only where they are needed. */
export function plainly<T extends Node>(node: T): T {
  const restyle = (value: Node): Node => {
    if (value.kind === 'list') return listNode(value.items.map(restyle), value);
    if (value.kind === 'map') {
      const entries = value.entries().sort(([a], [b]) => (a < b ? -1 : 1));
      return mapNode(
        entries.map(([key, child]) => [key, restyle(child)]),
        value,
      );
    }
    return value.with({ style: value.text.includes('\n') ? 'literal' : 'plain' });
  };
  return restyle(node) as T;
}

export function annotated(doc: MapNode, key: string, text: string): MapNode {
  return setAt(doc, ['metadata', 'annotations', key], stringNode(text));
}

/** An object with the annotations by which it is known when it comes back. They exist only on this trip. */
export function marked({ id, doc }: Sent, index: number): MapNode {
  const { group, kind, name, namespace, version } = id;
  const identity = Object.entries({ group, kind, name, namespace, version }).filter(([, text]) => text);
  let result = annotated(doc, IDENTITY, writeDocuments([fromValue(Object.fromEntries(identity))]));
  for (const key of INDEXES) result = annotated(result, key, String(index));
  for (const key of IDS) result = annotated(result, key, String(index + 1));
  return plainly(result);
}

/** Which of `count` objects this one was when it was sent. */
export function sentIndex(doc: MapNode, count: number): number | undefined {
  const ids = IDS.map((key) => Number(pairValue(doc, 'annotations', key)));
  return ids.map((id) => id - 1).find((index) => Number.isInteger(index) && index >= 0 && index < count);
}

export function withoutAnnotations(doc: MapNode, keys: readonly string[]): MapNode {
  const bare = keys.reduce((rest, key) => setAt(rest, ['metadata', 'annotations', key], undefined), doc);
  return withStringPairs(bare, 'annotations');
}

export function withoutMarks(doc: MapNode): MapNode {
  return withoutAnnotations(doc, [...IDS, ...INDEXES, IDENTITY, ...OTHER_MARKS]);
}
