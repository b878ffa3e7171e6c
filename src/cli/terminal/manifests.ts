import { writeJson } from '../../yaml/json.js';
import type { MapNode } from '../../yaml/tree.js';
import { writeDocuments } from '../../yaml/write.js';

export type Format = 'yaml' | 'json';

/** JSON is one List, which kubectl, jq and Argo CD all read, with an object on each line. */
export function formatManifests(docs: readonly MapNode[], format: Format): string {
  if (format === 'yaml') return writeDocuments(docs);
  const items = docs.map((doc) => `\n${writeJson(doc)}`);
  return `{"apiVersion":"v1","kind":"List","items":[${items.join(',')}\n]}\n`;
}

export function formatManifest(doc: MapNode, format: Format): string {
  return format === 'yaml' ? writeDocuments([doc]) : `${writeJson(doc)}\n`;
}
