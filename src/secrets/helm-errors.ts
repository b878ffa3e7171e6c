/** Helm's errors quote values, and a chart's values are where its Secrets come from. */

import { unlessRefused } from '../diagnostics/error.js';
import { decodeText } from '../yaml/decode.js';
import { readDocuments } from '../yaml/read.js';
import { type Node, stringNode } from '../yaml/tree.js';
import { isDistinctive } from './distinctive.js';
import { programError, SEARCHED } from './program-errors.js';

const PRIVATE_KEY = /pass|pwd|secret|token|credential|key$/i;

/** Where helm's YAML reader, schema check and template engine quote their input, which may be only a piece of a value. */
const QUOTATIONS = [
  /(?<=unknown anchor ')[^']*/g,
  /(?<=invalid map key: |unsupported map key |range can't iterate over ).*/g,
  /(?<=cannot (?:decode|unmarshal) !!\w+ `)[^`]*/g,
  /(?<=^\s*- at '[^']*': ').*(?=' (?:does not match pattern|is not valid))/gm,
];

/** What helm said, without the secrets, its quotations, or the path of its scratch folder. */
export function blankedOut(said: string, secrets: readonly string[], scratch: string): string {
  const unquoted = QUOTATIONS.reduce((text, quotation) => text.replace(quotation, '***'), said.slice(-SEARCHED));
  return programError(unquoted, secrets, scratch);
}

/** Of all that helm said, only the lines of the chart's own files that it names. */
export function templatePlaces(said: string, chartFiles: readonly string[]): string {
  const known = new Set(chartFiles);
  // Helm puts the chart's name before each path.
  const places = said
    .slice(-SEARCHED)
    .split(/[^\w./:-]+/)
    .flatMap((word) => {
      const [, file = '', line] = /^[\w.-]+\/([^:]+):(\d{1,5})\b/.exec(word) ?? [];
      return known.has(file) ? [`at ${file}:${line}`] : [];
    });
  return programError([...new Set(places)].join('\n'), []);
}

/** The lines of those values, from files or as `name=value`, that may be secrets, by their keys or by their looks, and their base64. */
export function likelySecrets(valuesFiles: readonly Uint8Array[], assignments: readonly string[] = []): string[] {
  const [keys, found] = [new Set<string>(), new Set<string>()];
  const visit = (node: Node, isPrivate: boolean): void => {
    if (node.kind === 'list') {
      for (const item of node.items) visit(item, isPrivate);
    } else if (node.kind === 'map') {
      for (const [key, value] of node.entries()) {
        keys.add(key);
        visit(value, isPrivate || PRIVATE_KEY.test(key));
      }
    } else if (node.type !== 'bool' && node.type !== 'null' && (isPrivate || isDistinctive(node.text))) {
      for (const line of node.text.split('\n')) found.add(line.trim());
      found.add(Buffer.from(node.text).toString('base64'));
    }
  };
  for (const document of valuesFiles.flatMap(documentsIn)) visit(document, false);
  for (const [name = '', ...value] of assignments.map((assignment) => assignment.split('='))) {
    visit(stringNode(value.join('=')), PRIVATE_KEY.test(name));
  }
  // With `passwordKey: password`, a message must still be able to name the field.
  return [...found].filter((text) => !keys.has(text));
}

/** A file that does not parse is for helm to report. */
function documentsIn(bytes: Uint8Array): Node[] {
  return unlessRefused(() => readDocuments({ name: '', text: decodeText(bytes, '') })) ?? [];
}
