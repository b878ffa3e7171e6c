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
      ? 'The setting sops: all decrypts whole files, as sops wrote them. This value is not in one, or a base sets sops anew.'
      : 'To decrypt it, change the setting sops to all, as with the annotation kustard/sops: all.';
  for (const { doc } of objects) {
    if (isDecryptedInCluster(doc)) continue;
    const kind = textOf(doc.get('kind'));
    const warn = (place: Scalar): void => {
      const message = `a value that SOPS encrypted reaches the output as ciphertext, in an object of kind ${kind}`;
      build.warn({ code: 'ciphertext', message, place, hint }, `ciphertext ${place.source?.name}`);
    };
    findCiphertext(doc, false, warn);
    if (kind === 'Secret') findCiphertext(doc.get('data'), true, warn);
  }
}

function findCiphertext(node: Node | undefined, isBase64: boolean, found: (scalar: Scalar) => void): void {
  if (node?.kind === 'scalar') {
    if ((isBase64 ? Buffer.from(node.text, 'base64') : node.text).includes(CIPHERTEXT)) found(node);
  } else if (node) {
    const children = node.kind === 'map' ? node.values : node.items;
    for (let index = 0; index < children.length; index++) {
      const child = children[index] as Node;
      if (child.kind !== 'scalar' || child.text.length >= SHORTEST) findCiphertext(child, isBase64, found);
    }
  }
}
