import { unicodeEscape, writeJson } from '../yaml/json.js';
import type { MapNode } from '../yaml/tree.js';

/** Argo CD reads the JSON as YAML 1.1, which takes some of these for line breaks and refuses the others. */
const NOT_PLAIN_IN_YAML = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;

export function writeJsonForArgoCd(doc: MapNode): string {
  return writeJson(doc).replace(NOT_PLAIN_IN_YAML, unicodeEscape);
}
