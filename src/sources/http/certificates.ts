import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { rootCertificates } from 'node:tls';
import type { Variables } from '../session/environment.js';

const SYSTEM_FILES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];
const SYSTEM_FOLDERS = ['/etc/ssl/certs', '/etc/pki/tls/certs'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

function unlessUnreadable(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

const contentsOf = (file: string | undefined): string[] =>
  unlessUnreadable(() => (file ? [readFileSync(file, 'latin1')] : []));
const filesIn = (folder: string): string[] =>
  unlessUnreadable(() => readdirSync(folder).map((name) => join(folder, name)));

/** The authorities that Node trusts, and those that a Go program such as kustomize finds: one file, and folders. */
export function trustedCertificates(env: Variables): string[] {
  const folders = env.SSL_CERT_DIR ? env.SSL_CERT_DIR.split(delimiter) : SYSTEM_FOLDERS;
  const texts = [
    ...rootCertificates,
    ...[env.SSL_CERT_FILE, ...SYSTEM_FILES].flatMap(contentsOf).slice(0, 1),
    ...[env.NODE_EXTRA_CA_CERTS, ...folders.flatMap(filesIn)].flatMap(contentsOf),
  ];
  // Most come several times, and each takes time to load.
  const certificates = texts.flatMap((text) => text.match(CERTIFICATE) ?? []);
  return [...new Map(certificates.map((certificate) => [certificate.replace(/\s/g, ''), certificate])).values()];
}
