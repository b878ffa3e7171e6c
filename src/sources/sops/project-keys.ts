import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import dotenv from 'dotenv';
import { KustardError } from '../../diagnostics/error.js';
import { variableName } from '../../settings/table.js';
import { decodeText } from '../../yaml/decode.js';
import type { Variables } from '../session/environment.js';
import type { HostOptions } from '../session/options.js';
import { errorCode, systemReason } from '../system/errors.js';

/** What the operator has put into one Argo CD project's subfolder of `sops-keys`. */
export interface ProjectKeys {
  readonly project: string;
  readonly folder: string;
  /** The texts of the `*.agekey` and `*.asc` files. */
  readonly age: readonly string[];
  readonly pgp: readonly string[];
  /** The variables in the file `env`. */
  readonly env: Variables;
}

const PROJECT_VARIABLE = 'ARGOCD_APP_PROJECT_NAME';
/** A Kubernetes name, and so never a path. */
const PROJECT_NAME = /^[a-z\d][a-z\d.-]*$/;
const PGP_BLOCK = /^-----BEGIN PGP PRIVATE KEY BLOCK-----\s*^(?:.+: .*\s*^)*([A-Za-z\d+/\s]+)/gm;

/**
 * The keys of the request's project, read anew for each build. Nothing for a person's own build, which has their own
 * sops set-up. Under Argo CD the process's own set-up is never used: it would serve every project.
 */
export function projectKeys({ operator, plugin, processEnv }: HostOptions): ProjectKeys | undefined {
  const root = operator['sops-keys'];
  if (!root && !plugin) return undefined;
  if (!root) {
    const hint = `The operator sets ${variableName('sops-keys')} to a folder with a subfolder of keys for each project.`;
    throw new KustardError('no SOPS keys are set up', undefined, hint);
  }
  const project = (plugin ? plugin.env.get(PROJECT_VARIABLE) : processEnv[PROJECT_VARIABLE]) ?? '';
  if (!project) {
    const hint = `Keys belong to a project. Argo CD names it in ${PROJECT_VARIABLE} from version 3.0 on.`;
    throw new KustardError('the request names no Argo CD project', undefined, hint);
  }
  if (!PROJECT_NAME.test(project)) throw new KustardError(`${JSON.stringify(project)} is not the name of a project`);
  try {
    return readKeys(project, resolve(root, project));
  } catch (error) {
    if (!errorCode(error)) throw error;
    throw new KustardError(`the keys of the project ${project} cannot be read: ${systemReason(error)}`);
  }
}

function readKeys(project: string, folder: string): ProjectKeys {
  const names = namesIn(folder);
  const texts = (pattern: RegExp): string[] =>
    names
      .filter((name) => pattern.test(name))
      .map((name) => decodeText(readFileSync(join(folder, name)), `the key file ${name}`).replaceAll('\r\n', '\n'));
  const env = dotenv.parse(texts(/^env$/).join(''));
  return { project, folder, age: texts(/\.agekey$/), pgp: texts(/\.asc$/), env };
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

/** All the variables that a project's sops gets. `home` is an empty folder, so that it finds nobody else's keys. */
export function projectEnvironment(keys: ProjectKeys, home: string, path: string | undefined): Variables {
  // sops reads a key ring in the old format by itself, which spares gpg and the agent that it leaves running.
  const blocks = keys.pgp.flatMap((text) => Array.from(text.matchAll(PGP_BLOCK), ([, body = '']) => body));
  const ring = Buffer.concat(blocks.map((body) => Buffer.from(body, 'base64')));
  if (ring.length > 0) writeFileSync(join(home, 'secring.gpg'), ring, { mode: 0o600 });
  const usesAws = Object.keys(keys.env).some((name) => name.startsWith('AWS_'));
  return {
    ...(path && { PATH: path }),
    ...(!usesAws && { AWS_EC2_METADATA_DISABLED: 'true' }),
    ...keys.env,
    HOME: home,
    GNUPGHOME: home,
    SOPS_GPG_EXEC: join(home, 'no-gpg'),
    SOPS_AGE_KEY: keys.age.join('\n'),
    SOPS_HC_VAULT_ALLOWLIST: keys.env.VAULT_ADDR || 'none',
  };
}
