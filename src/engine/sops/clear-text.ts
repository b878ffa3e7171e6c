import { remembered } from '../../collections/groups.js';
import type { Purpose } from '../../quirks/repeated-keys.js';
import { allSecret, isSecret } from '../../resource/secrecy.js';
import { type Node, scalarsIn } from '../../yaml/tree.js';
import type { BuildContext } from '../load/context.js';
import { OpenFile } from '../load/read-file.js';

const buildsWithClearText = new WeakSet<BuildContext>();

/** Decrypted text, or what a program made of it. Every value in it is secret, whatever kind of object holds it. */
export class ClearFile extends OpenFile {
  readonly #marked = new Map<Purpose, readonly Node[]>();

  constructor(build: BuildContext, name: string, bytes: Uint8Array) {
    super(build, name, () => bytes, true);
    buildsWithClearText.add(build);
  }

  override documents(purpose: Purpose): readonly Node[] {
    return remembered(this.#marked, purpose, () => super.documents(purpose).map(secretButForIdentity));
  }
}

/** Messages, like Argo CD itself, have to call an object by its kind and name. */
function secretButForIdentity(document: Node): Node {
  if (document.kind !== 'map') return allSecret(document);
  return document.map((value, key) => {
    if (key === 'apiVersion' || key === 'kind') return value;
    if (key !== 'metadata' || value.kind !== 'map') return allSecret(value);
    return value.map((inner, field) => (field === 'name' || field === 'namespace' ? inner : allSecret(inner)));
  });
}

/** Whether a tree may hold a copy of something that this build decrypted, and so must stay off the disk. */
export function mayHoldClearText(build: BuildContext, node: Node | undefined): boolean {
  return buildsWithClearText.has(build) && scalarsIn(node).some(isSecret);
}
