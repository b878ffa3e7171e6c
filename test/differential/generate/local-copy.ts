import { yaml } from '../tree.js';
import { addFile, currentId, type Layer } from './layer.js';
import { NAMES } from './values.js';

const STEM = 'placeholder';

/**
 * Adds a file with a local object that has the identity of one from the bases, or that an overlay may well generate.
 * No entry aims at it.
 */
export function localCopy(layer: Layer, usualNamespace: string | undefined): string {
  const { dice } = layer;
  const real = dice.pick(layer.objects.filter(({ kind }) => /^(ConfigMap|Secret|Service|ServiceAccount)$/.test(kind)));
  const id = real ? currentId(real) : { name: dice.word(NAMES), namespace: usualNamespace };
  const metadata = { ...id, annotations: { 'config.kubernetes.io/local-config': 'true' } };
  return addFile(layer, yaml({ apiVersion: 'v1', kind: real?.kind ?? dice.word('ConfigMap Secret'), metadata }), STEM);
}

/** The same files with that one emptied, and the name that it held, if there is one. */
export function withoutLocalCopy(files: Record<string, string>) {
  const path = Object.keys(files).find((name) => name.includes(`/${STEM}`));
  return path ? { files: { ...files, [path]: '' }, name: /name: (.*)/.exec(files[path])?.[1] } : undefined;
}
