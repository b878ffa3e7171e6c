import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Variables } from '../session/environment.js';
import type { Session } from '../session/session.js';

/** Linux starts no program that has a longer `NAME=value`. */
const LONGEST_VARIABLE = 131_071;

/**
 * Puts each value that is too long into a file, which `NAME_FILE` names in place of `NAME`. The KUBE_API_VERSIONS of
 * a cluster with a few thousand CRDs is such a value.
 */
export function withLongValuesInFiles(env: Variables, session: Session): Variables {
  const entries = Object.entries(env).map(([name, value]) => {
    if (Buffer.byteLength(`${name}=${value}`) <= LONGEST_VARIABLE) return [name, value];
    const file = join(session.scratch(), 'value');
    writeFileSync(file, value, { mode: 0o600 });
    return [`${name}_FILE`, file];
  });
  return Object.fromEntries(entries);
}
