import type { AppSettings } from '../../settings/table.js';
import { type MapNode, type Node, type Scalar, textOf } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import { CIPHERTEXT, isDecryptedInCluster } from './encrypted.js';

/** The IV and the tag alone are longer. Most values are not, and so cost one comparison. */
const SHORTEST = 80;

/** Warns, once for each file, of encrypted values that would be deployed as they are. */
export function warnOfCiphertext(
  build: BuildContext,
  { sops }: AppSettings,
  objects: readonly { doc: MapNode }[],
): void {
  const hint =
    sops === 'all'
      ? 'The setting sops: all decrypts whole files, as sops wrote them. This value is not in one.'
      : 'To decrypt it, change the setting sops to all, as with the annotation kustard/sops: all.';
  for (const { doc } of objects) {
    const place = firstCiphertext(doc, false) ?? firstCiphertext(encodedData(doc), true);
    if (!place || isDecryptedInCluster(doc)) continue;
    const message = `a value that SOPS encrypted reaches a ${textOf(doc.get('kind'))} as ciphertext`;
    build.warn({ code: 'ciphertext', message, place, hint }, `ciphertext ${place.source?.name}`);
  }
}

function encodedData(doc: MapNode): Node | undefined {
  return textOf(doc.get('kind')) === 'Secret' ? doc.get('data') : undefined;
}

function firstCiphertext(node: Node | undefined, isBase64: boolean): Scalar | undefined {
  if (!node) return undefined;
  if (node.kind === 'scalar') {
    if (node.text.length < SHORTEST) return undefined;
    return (isBase64 ? Buffer.from(node.text, 'base64') : node.text).includes(CIPHERTEXT) ? node : undefined;
  }
  for (const child of node.kind === 'map' ? node.values : node.items) {
    const found = firstCiphertext(child, isBase64);
    if (found) return found;
  }
  return undefined;
}
