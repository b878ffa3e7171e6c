import { remembered } from '../../collections/groups.js';
import type { Warning } from '../../diagnostics/warning.js';
import type { AppSettings } from '../../settings/table.js';
import { type MapNode, type Node, type Scalar, textOf } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import { CIPHERTEXT, isDecryptedInCluster } from './encrypted.js';

/** The IV and the tag alone are longer. Most values are not, and so cost one comparison. */
const SHORTEST = 80;

type Objects = readonly { readonly doc: MapNode }[];

const HOW_TO_DECRYPT = 'To decrypt it, change that setting to all, as with the annotation kustard/sops: all.';
const WHY_NOT_DECRYPTED = 'Only whole files are decrypted, as sops wrote them. A base may also have its own setting.';

/** One warning for each file with encrypted values that would be deployed as they are. */
export function ciphertextWarnings({ sops }: AppSettings, objects: Objects): Warning[] {
  const byFile = new Map<string | undefined, Warning>();
  for (const { doc } of objects) {
    if (isDecryptedInCluster(doc)) continue;
    const kind = textOf(doc.get('kind'));
    const found = (place: Scalar): Warning =>
      remembered(byFile, place.source?.name, () => ({
        code: 'ciphertext',
        message: `a value that SOPS encrypted reaches the output as ciphertext, in an object of kind ${kind} (the setting sops is ${sops})`,
        place,
        hint: sops === 'all' ? WHY_NOT_DECRYPTED : HOW_TO_DECRYPT,
      }));
    findCiphertext(doc, false, found);
    if (kind === 'Secret') findCiphertext(doc.get('data'), true, found);
  }
  return [...byFile.values()];
}

export function warnOfCiphertext(build: BuildContext, settings: AppSettings, objects: Objects): void {
  for (const warning of ciphertextWarnings(settings, objects)) build.warn(warning);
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
