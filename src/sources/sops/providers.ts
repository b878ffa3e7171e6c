/**
 * The keys that a file names. The file is a tenant's, and sops would call any server in it with whatever credentials
 * it finds, so a project's sops is shown only the keys of the providers that the project has set up.
 */
import type { Metadata } from './metadata.js';
import type { ProjectKeys } from './project-keys.js';

type Entry = Readonly<Record<string, unknown>>;

interface Provider {
  /** The field that messages name a key by. */
  readonly id: string;
  /** The other fields that sops needs, beside `enc` and `created_at`. */
  readonly fields: readonly string[];
  admits(field: (name: string) => string, keys: ProjectKeys): boolean;
}

const hasVariable = ({ env }: ProjectKeys, prefix: string): boolean =>
  Object.keys(env).some((name) => name.startsWith(prefix));
const withoutSlash = (address: string): string => address.replace(/\/$/, '');
const VAULT_PATH = /^\w[\w.-]*(?:\/\w[\w.-]*)*$/;
const AZURE_VAULT = /^https:\/\/[a-z\d-]+\.(?:vault|managedhsm)\.(?:azure\.net|azure\.cn|usgovcloudapi\.net)\/?$/i;

const PROVIDERS: Readonly<Record<string, Provider>> = {
  age: { id: 'recipient', fields: [], admits: (_, keys) => keys.age.length > 0 },
  pgp: { id: 'fp', fields: [], admits: (_, keys) => keys.pgp.length > 0 },
  kms: {
    id: 'arn',
    fields: ['role', 'context', 'aws_profile'],
    admits: (field, keys) => hasVariable(keys, 'AWS_') && /^arn:aws[\w-]*:kms:[a-z\d-]+:\d+:/.test(field('arn')),
  },
  gcp_kms: { id: 'resource_id', fields: [], admits: (_, keys) => hasVariable(keys, 'GOOGLE_') },
  azure_kv: {
    id: 'vault_url',
    fields: ['name', 'version'],
    admits: (field, keys) => hasVariable(keys, 'AZURE_') && AZURE_VAULT.test(field('vault_url')),
  },
  hckms: {
    id: 'key_id',
    fields: [],
    admits: (field, keys) => hasVariable(keys, 'HUAWEICLOUD_') && /^[a-z\d-]+:[\w-]+$/.test(field('key_id')),
  },
  hc_vault: {
    id: 'vault_address',
    fields: ['engine_path', 'key_name'],
    admits: (field, { env: { VAULT_ADDR } }) =>
      Boolean(VAULT_ADDR && withoutSlash(VAULT_ADDR) === withoutSlash(field('vault_address'))) &&
      VAULT_PATH.test(`${field('engine_path')}/${field('key_name')}`),
  },
};

const SETTINGS =
  /^(?:lastmodified|mac|version|mac_only_encrypted|shamir_threshold|(?:un)?encrypted_(?:suffix|regex|comment_regex))$/;

export interface FileKey {
  readonly provider: string;
  /** A recipient, a fingerprint or an address. */
  readonly id: string;
  readonly entry: Entry;
}

function entriesIn(list: unknown): Entry[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === 'object' && item !== null) : [];
}

function keysIn(group: Entry): FileKey[] {
  return Object.entries(PROVIDERS).flatMap(([provider, { id }]) =>
    entriesIn(group[provider]).map((entry) => ({ provider, id: String(entry[id]), entry })),
  );
}

/** Any key opens its group. Most files have one group. */
export function keyGroups(metadata: Metadata): FileKey[][] {
  const only = keysIn(metadata);
  return only.length > 0 ? [only] : entriesIn(metadata.key_groups).map(keysIn);
}

/** How many groups must be opened. */
export function groupsNeeded(metadata: Metadata): number {
  return keyGroups(metadata).length > 1 ? Math.max(2, Number(metadata.shamir_threshold) || 0) : 1;
}

/** The metadata with only the keys that a project may try, or nothing if those cannot open the file. */
export function confined(metadata: Metadata, keys: ProjectKeys): Metadata | undefined {
  const groups = keyGroups(metadata)
    .map((group) => admitted(group, keys))
    .filter((group) => Object.keys(group).length > 0);
  if (groups.length < groupsNeeded(metadata)) return undefined;
  const settings = Object.entries(metadata).filter(([name]) => SETTINGS.test(name));
  return { ...(groups.length > 1 ? { key_groups: groups } : groups[0]), ...Object.fromEntries(settings) };
}

function admitted(group: readonly FileKey[], keys: ProjectKeys): Record<string, Entry[]> {
  const kept: Record<string, Entry[]> = {};
  for (const { provider, entry } of group) {
    const { id, fields, admits } = PROVIDERS[provider] as Provider;
    if (!admits((name) => (typeof entry[name] === 'string' ? entry[name] : ''), keys)) continue;
    const known = [id, ...fields, 'enc', 'created_at'];
    kept[provider] ??= [];
    kept[provider].push(Object.fromEntries(Object.entries(entry).filter(([name]) => known.includes(name))));
  }
  return kept;
}
