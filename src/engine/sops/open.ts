/** The one place where an encrypted file becomes its clear text, or its placeholders. */
import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import type { AppSettings } from '../../settings/table.js';
import type { EncryptedText } from '../interfaces/host.js';
import type { BuildContext } from '../load/context.js';
import type { OpenFile } from '../load/read-file.js';
import { ClearFile } from './clear-text.js';
import { asEncrypted, CIPHERTEXT, isDecryptedInCluster } from './encrypted.js';
import { PlaceholderFile } from './placeholders.js';

/** A file that an entry names, as the setting `sops` has it read. */
export function decryptedIfWanted(
  build: BuildContext,
  { sops }: Pick<AppSettings, 'sops'>,
  file: OpenFile,
  entry: Place,
): OpenFile | Promise<OpenFile> {
  if (sops !== 'all') return file;
  const encrypted = build.once(decryptedIfWanted, file, () =>
    Buffer.from(file.bytes()).includes(CIPHERTEXT) ? asEncrypted(file) : undefined,
  );
  if (!encrypted) return file;
  const isManifest = encrypted.format === 'yaml' || encrypted.format === 'json';
  if (isManifest && file.documents('configuration').some(isDecryptedInCluster)) return file;
  return open(build, file, encrypted, entry);
}

/** A file that has to be encrypted. */
export async function decrypted(build: BuildContext, file: OpenFile, entry: Place): Promise<OpenFile> {
  const encrypted = asEncrypted(file);
  if (encrypted) return open(build, file, encrypted, entry);
  const hint = 'Encrypt it with sops encrypt --in-place. If it was ever pushed, change the secrets in it too.';
  throw new KustardError(`${file.name} is not encrypted with SOPS`, entry, hint);
}

function open(build: BuildContext, file: OpenFile, encrypted: EncryptedText, entry: Place): Promise<OpenFile> {
  return build.once(open, file, async () => {
    const { encryptedFiles, host } = build.request;
    if (encryptedFiles === 'placeholders') {
      const message = 'encrypted files are not opened: their values are placeholders, and name hashes are stand-ins';
      build.warn({ code: 'placeholder', message, place: entry }, message);
      return new PlaceholderFile(build, file, encrypted);
    }
    if (encryptedFiles !== 'decrypt' || !host?.sops) {
      throw new KustardError(`${file.name} is encrypted, and this build cannot decrypt`, entry);
    }
    return new ClearFile(build, file.name, await host.sops.decrypt(encrypted, entry));
  });
}
