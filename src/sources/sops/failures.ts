/** Why a file did not open. What sops says of a changed file holds values and their hashes, so it is never passed on. */
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { programError } from '../../secrets/program-errors.js';
import type { Outcome } from '../programs/run.js';
import type { Metadata } from './metadata.js';
import type { ProjectKeys } from './project-keys.js';
import { groupsNeeded, keyGroups } from './providers.js';

const NO_KEY = 'exit status 128';
/** A value or the MAC does not decrypt, or the MAC is wrong or missing. */
const CHANGED = /^exit status (?:24|25|51|52)$/;
const MOST_NAMED = 10;

export function failureOf(name: string, outcome: Outcome, metadata: Metadata, keys?: ProjectKeys): KustardError {
  const { failure = '', stderr } = outcome;
  if (failure === NO_KEY) return noKey(name, metadata, keys, stderr);
  if (CHANGED.test(failure)) {
    const hint = 'Restore it from git, and make the change with sops edit. A merge of two edits does this too.';
    return new KustardError(`${name} was changed after it was encrypted, so its MAC does not match`, undefined, hint);
  }
  const hint = 'It may have been edited without sops, or sops is older than 3.10. Run sops decrypt on it to see why.';
  return new KustardError(`sops cannot read ${name} (${failure})`, undefined, hint);
}

export function noKey(name: string, metadata: Metadata, keys: ProjectKeys | undefined, said = ''): KustardError {
  const groups = keyGroups(metadata);
  const named = groups.slice(0, MOST_NAMED).map((group) => {
    const ids = group
      .slice(0, MOST_NAMED)
      .map(({ provider, id }) => `${provider === 'age' ? '' : `${provider} `}${showUrl(id).slice(0, 120)}`);
    return ids.join(', ') + (group.length > MOST_NAMED ? ' and more' : '');
  });
  const recipients =
    groups.length > 1 ? `${groupsNeeded(metadata)} of the groups (${named.join('), (')})` : named[0] || 'no key';
  const owner = keys ? `the project ${keys.project} has no key that opens` : 'none of your keys opens';
  const hint = keys
    ? `Add a key of the project to the file with sops updatekeys, or have the operator put one of the file's into the folder ${keys.project} of sops-keys.`
    : 'sops looks for age keys in SOPS_AGE_KEY_FILE. diff, explain and check need no key.';
  const reason = [`${owner} ${name}, which is encrypted for ${recipients}`, ...detailsIn(said, keys)].join('\n');
  return new KustardError(reason, undefined, hint);
}

/** Only a key server's answer, or a key file that cannot be read, tells more than that the key is missing. */
function detailsIn(said: string, keys: ProjectKeys | undefined): string[] {
  const details = Array.from(said.matchAll(/^ +- \|.*(?:\n +\|.*)*/gm), ([text]) =>
    text.replace(/\s+(?:- )?\| ?/g, ' '),
  );
  const secrets = Object.entries(keys?.env ?? {}).flatMap(([name, value]) =>
    /_ADDR$|_REGION$/.test(name) ? [] : value,
  );
  const shown = details.flatMap((text) => {
    if (text.includes('failed to parse')) return /\bage\b/.test(text) ? 'one of the age keys is not valid' : [];
    return /\bage\b|PGP/.test(text) ? [] : programError(text.trim(), secrets);
  });
  return [...new Set(shown)].slice(0, MOST_NAMED);
}
