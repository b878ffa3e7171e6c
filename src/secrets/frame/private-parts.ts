/**
 * Which lines of a document may belong to a Secret or to Helm values. A slip can move such a line anywhere nearby, or
 * misspell the key above it, so one sign of them makes a whole part private: an object, or an entry of a kustomization.
 */
import { distance } from 'fastest-levenshtein';
import type { Line } from './outline.js';

const PRIVATE_FIELDS = ['stringdata', 'literals', 'sourcevalue', 'valuesinline', 'valuesobject', 'secretgenerator'];
const KUSTOMIZATION_FIELD =
  /^(?:apiVersion|kind|metadata|name(?:space|Prefix|Suffix)|resources|bases|components|crds|images|labels|replicas|vars|replacements|transformers|validators|configurations|openapi|buildMetadata|sortOptions|(?:patches|common|generator|helm)\w+|patches|\w+Generator)$/;
/** The first line of a patch, a replacement or an inline plugin. */
const ENTRY =
  /^(?:patches\w*\.(?:patch|path|target)|replacements\.\w+|(?:patchesStrategicMerge|\w+ors|transformers)\.\|)$/;
/** A key and the start of its value, also within brackets. */
const PAIR = /(?<![\w./-])([\w./-]{1,40})["']?[ \t]*:(?=[ \t]*["']?([\w/]{0,40}))/g;
/** A JSON patch that writes here is not one of a Secret's contents. */
const OPEN_POINTER = /^\/(?:spec|metadata|rules|subjects|roleRef|webhooks)\b/;

export function privateLines(lines: readonly Line[], isKustomization: boolean): Set<Line> {
  if (!isKustomization) return new Set(isConfiguration(lines) && !hasSecretSign(lines) ? [] : lines);
  return new Set(entriesOf(lines).filter(hasSecretSign).flat());
}

/** An object, a JSON patch or a replacement, whose fields say what they hold. Helm values are none of these. */
function isConfiguration(lines: readonly Line[]): boolean {
  const keys = new Set(lines.filter(({ path }) => path.length === 1).map(({ key }) => key));
  const objectKeys = ['apiVersion', 'kind', 'metadata', 'spec'].filter((key) => keys.has(key));
  return objectKeys.length > 1 || keys.has('op') || (keys.has('source') && keys.has('targets'));
}

/** Only a line that is surely the start of something else ends an entry. Any other may have slipped out of it. */
function entriesOf(lines: readonly Line[]): Line[][] {
  const entries: Line[][] = [[]];
  let [field, firstLead] = ['', ''];
  for (const line of lines) {
    const { lead, key, value, path } = line;
    const startsField = path.length === 1 && !lead.includes('-') && KUSTOMIZATION_FIELD.test(key);
    if (startsField) [field, firstLead] = [key, ''];
    else if (lead.includes('-')) firstLead ||= lead;
    if (startsField || (firstLead && lead === firstLead && ENTRY.test(`${field}.${key || value[0]}`))) entries.push([]);
    entries.at(-1)?.push(line);
  }
  return entries;
}

function hasSecretSign(lines: readonly Line[]): boolean {
  const pairs = pairsIn(lines);
  const wordsOf = (name: string): string[] => pairs.filter(({ key }) => key === name).map(({ word }) => word);
  if (namesSecret(lines) || pairs.some(({ key }) => isPrivateField(key))) return true;
  if (wordsOf('kind').includes('ConfigMap')) return false;
  const openPointers = wordsOf('path').filter((word) => OPEN_POINTER.test(word));
  return openPointers.length < wordsOf('op').length || pairs.some(({ key }) => distance(key, 'data') <= 1);
}

/** A Secret has no `spec`, so an object with one only refers to a Secret that it names further in. */
function namesSecret(lines: readonly Line[]): boolean {
  const top = lines.filter(({ path }) => path.length === 1);
  return pairsIn(top.some(({ key }) => key === 'spec') ? top : lines).some(
    ({ key, word }) =>
      word === 'Secret' ||
      (key === 'kind' && (word === 'SecretGenerator' || distance(word.toLowerCase(), 'secret') <= 2)),
  );
}

function pairsIn(lines: readonly Line[]): { key: string; word: string }[] {
  return lines.flatMap(({ head, value }) =>
    Array.from((head + value).matchAll(PAIR), ([, key = '', word = '']) => ({ key: key.toLowerCase(), word })),
  );
}

function isPrivateField(key: string): boolean {
  return key.startsWith('helmchart') || PRIVATE_FIELDS.some((field) => distance(key, field) <= 2);
}
