/** What a review sees of an encrypted file: its keys, and for each value a stand-in that changes with the ciphertext. */

import type { Purpose } from '../../quirks/repeated-keys.js';
import { writeJson } from '../../yaml/json.js';
import {
  type MapNode,
  mapNode,
  type Node,
  nodeAt,
  type Scalar,
  type ScalarType,
  stringNode,
  textOf,
} from '../../yaml/tree.js';
import { writeDocuments } from '../../yaml/write.js';
import type { EncryptedText } from '../interfaces/host.js';
import type { BuildContext } from '../load/context.js';
import { digest } from '../load/digest.js';
import { OpenFile } from '../load/read-file.js';
import { CIPHERTEXT, DOTENV_METADATA, INI_METADATA, isEncrypted, truthBehind } from './encrypted.js';
import { withIdentity } from './stand-in-identity.js';

const PREFIX = 'sops0placeholder';
const VALUES = /ENC\[AES256_GCM,data:[\w+/=]*,iv:[\w+/=]*,tag:[\w+/=]*,type:\w+\]/g;

export class PlaceholderFile extends OpenFile {
  readonly #values: () => readonly Node[];
  readonly #objects: () => readonly Node[];

  constructor(build: BuildContext, file: OpenFile, encrypted: EncryptedText) {
    super(build, file.name, () => Buffer.from(placeholderText(file, encrypted)), true);
    const isStructured = encrypted.format === 'yaml' || encrypted.format === 'json';
    const contents = isStructured ? contentsOf(file) : [asOneValue(file, encrypted)];
    this.#values = () => contents.map(withPlaceholders);
    this.#objects = () =>
      build.once(this, 'objects', () => contents.map((one) => withPlaceholders(withIdentity(build, one, file.name))));
  }

  /** They keep their places in the encrypted file. Helm values and configuration have no identity to make up. */
  override documents(purpose: Purpose): readonly Node[] {
    return purpose === 'chart' || purpose === 'configuration' ? this.#values() : this.#objects();
  }
}

function contentsOf(file: OpenFile): Node[] {
  return file
    .documents('configuration')
    .map((document) => (document.kind === 'map' ? document.delete('sops') : document));
}

/** A file that was encrypted as a whole shows nothing of the objects in it. */
function asOneValue(file: OpenFile, { text }: EncryptedText): MapNode {
  const value = stringNode(text.match(VALUES)?.[0] ?? '', { source: file.source(), offset: 0 });
  return mapNode(
    [
      ['kind', value],
      ['encrypted', value],
    ],
    value,
  );
}

function placeholderText(file: OpenFile, { format, text }: EncryptedText): string {
  if (format === 'yaml') return writeDocuments(contentsOf(file).map(withPlaceholders));
  if (format === 'json') return writeJson(withPlaceholders(contentsOf(file)[0] as Node), { indent: '\t' });
  if (format === 'binary') return `encrypted=${placeholder(textOf(nodeAt(contentsOf(file)[0], 'data')))}`;
  const contents = format === 'ini' ? text.slice(0, text.search(INI_METADATA)) : text.replace(DOTENV_METADATA, '');
  return contents.replace(/^[#;].*\n/gm, '').replace(VALUES, placeholder);
}

/** It is valid as base64 and as a label, so that it fits wherever the real value may stand. */
function placeholder(ciphertext: string): string {
  return PREFIX + digest(ciphertext).slice(0, 16);
}

function withPlaceholders(node: Node): Node {
  if (node.kind === 'map') return node.map(withPlaceholders);
  if (node.kind === 'list') {
    const items = node.items.filter((item) => !(isEncrypted(item) && textOf(item).endsWith(',type:comment]')));
    return node.withItems(items.map(withPlaceholders));
  }
  if (!isEncrypted(node)) return node;
  const [text, type] = typedPlaceholder(node.text);
  return node.with({ text, type, style: 'plain', typing: 'typed', secret: 'value' });
}

function typedPlaceholder(ciphertext: string): [string, ScalarType] {
  if (ciphertext.endsWith(',type:bool]')) return [truthBehind(ciphertext), 'bool'];
  if (/,type:(?:int|float)\]$/.test(ciphertext))
    return [`${Number.parseInt(digest(ciphertext).slice(0, 7), 16)}`, 'int'];
  return [placeholder(ciphertext), 'string'];
}

/** Whether a value is a placeholder, or holds one as text or as base64. */
export function isPlaceholder({ text, type, secret, source }: Scalar): boolean {
  if (type !== 'string') return Boolean(secret && source?.text.includes(CIPHERTEXT));
  return text.includes(PREFIX) || Buffer.from(text, 'base64').includes(PREFIX);
}
