import { posix } from 'node:path';
import { unlessRefused } from '../../diagnostics/error.js';
import { type Node, nodeAt, textOf } from '../../yaml/tree.js';
import type { EncryptedText } from '../interfaces/host.js';
import type { OpenFile } from '../load/read-file.js';

export type Format = EncryptedText['format'];

/** Every encrypted value starts so, and every encrypted file has at least one: its MAC. */
export const CIPHERTEXT = 'ENC[AES256_GCM,data:';
/** An operator in the cluster decrypts these kinds, and needs them as they are. */
const DECRYPTED_IN_CLUSTER = new Set(['SopsSecret']);
/** Where the metadata starts in an INI file, and which lines it takes in an env file. */
export const INI_METADATA = /^[^\w[\r\n\u2028\u2029]*\[[ \t]*sops[ \t]*\]/m;
export const DOTENV_METADATA = /^sops_.*\n?/gm;

const FORMATS: Readonly<Record<string, Format>> = {
  '.yaml': 'yaml',
  '.yml': 'yaml',
  '.json': 'json',
  '.env': 'dotenv',
  '.ini': 'ini',
};

/** A file as sops needs it, if it is one that sops encrypted. A YAML or JSON file that does not parse is an error. */
export function asEncrypted(file: OpenFile): EncryptedText | undefined {
  // A checkout on Windows may have given the file CRLFs, which sops takes for a part of each value.
  const text = unlessRefused(() => file.source().text.replaceAll('\r\n', '\n'));
  if (!text?.includes(CIPHERTEXT)) return undefined;
  const format = formatOf(file.name, text);
  return hasMetadata(file, format, text) ? { name: file.name, format, text } : undefined;
}

/** sops goes by the extension. With any other it writes JSON, unless it was told to write YAML or an env file. */
function formatOf(name: string, text: string): Format {
  const format = FORMATS[posix.extname(`a${posix.basename(name)}`)];
  return format ?? (/^\s*\{/.test(text) ? 'binary' : /^sops_mac=/m.test(text) ? 'dotenv' : 'yaml');
}

function hasMetadata(file: OpenFile, format: Format, text: string): boolean {
  if (format === 'dotenv') return /^sops_mac=/m.test(text);
  if (format === 'ini') return INI_METADATA.test(text);
  return /\bsops["']?\s*:/.test(text) && nodeAt(file.documents('configuration')[0], 'sops')?.kind === 'map';
}

export function isDecryptedInCluster(document: Node): boolean {
  return DECRYPTED_IN_CLUSTER.has(textOf(nodeAt(document, 'kind')));
}

export function isEncrypted(node: Node | undefined): boolean {
  return textOf(node).startsWith(CIPHERTEXT);
}

/** A ciphertext is as long as its clear text, which tells true from false. */
export function truthBehind(ciphertext: string): string {
  return String(Buffer.byteLength(/data:([^,]*)/.exec(ciphertext)?.[1] ?? '', 'base64') === 'true'.length);
}
