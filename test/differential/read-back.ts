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

export interface Difference {
  readonly path: string[];
  readonly wanted: unknown;
  readonly got: unknown;
}

/** Every field in which two values differ. */
export function differences(wanted, got, path: string[] = []): Difference[] {
  const isNested = (value) => typeof value === 'object' && value !== null;
  if (!isNested(wanted) || !isNested(got) || Array.isArray(wanted) !== Array.isArray(got)) {
    return wanted === got ? [] : [{ path, wanted, got }];
  }
  const keys = new Set([...Object.keys(wanted), ...Object.keys(got)]);
  return [...keys].flatMap((key) => differences(wanted[key], got[key], [...path, key]));
}

export const showDifference = ({ path, wanted, got }: Difference) =>
  `/${path.join('/')}: kustomize ${JSON.stringify(wanted)}, kustard ${JSON.stringify(got)}`;

/** A value as it would be if no name had a hash. */
export const withoutHashes = (value) => JSON.parse(JSON.stringify(value).replace(/-[24-9bcdfghkmt]{10}\b/g, ''));
