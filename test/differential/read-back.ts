import { readDocuments } from '../../src/yaml/read.js';
import type { Node } from '../../src/yaml/tree.js';
import type { Value } from './tree.js';

const TRUE = /^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

function plainValue(text: string): unknown {
  if (TRUE.test(text) || FALSE.test(text)) return TRUE.test(text);
  if (/^(|~|null|Null|NULL)$/.test(text)) return null;
  const digits = text.startsWith('_') ? text : text.replaceAll('_', '');
  const [, sign, body] = INTEGER.exec(digits) ?? [];
  if (body) return Number(body.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1 : 1) + 0;
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) + 0 : text;
}

function meaning(node: Node): Value {
  if (node.kind === 'list') return node.items.map(meaning);
  if (node.kind === 'scalar') return node.style === 'plain' ? plainValue(node.text) : node.text;
  const keyOf = (key) => (node.quotedKeys?.has(key) ? key : plainValue(key));
  return Object.fromEntries(node.entries().map(([key, value]) => [keyOf(key), meaning(value)]));
}

/** The objects of a manifest stream as Argo CD reads them: by YAML 1.1, without base 60 and dates. */
export const readBack = (text: string): Value[] => readDocuments({ name: 'output', text }).map(meaning);

/** The first field in which two values differ. */
export function firstDifference(wanted, got, path = ''): string | undefined {
  const isNested = (value) => typeof value === 'object' && value !== null;
  if (isNested(wanted) && isNested(got) && Array.isArray(wanted) === Array.isArray(got)) {
    for (const key of new Set([...Object.keys(wanted), ...Object.keys(got)])) {
      const difference = firstDifference(wanted[key], got[key], `${path}/${key}`);
      if (difference) return difference;
    }
    return undefined;
  }
  return wanted === got ? undefined : `${path}: kustomize ${JSON.stringify(wanted)}, kustard ${JSON.stringify(got)}`;
}
