/** ConfigMaps and Secrets. */
import { type Check, demand, fields } from '../../values/checks.js';
import type { Field } from '../../values/field.js';
import { DATA_KEY } from '../../values/forms.js';
import { keysFormed } from './metadata.js';

const LARGEST_DATA = 2 ** 20;
const keys = keysFormed('data-key', DATA_KEY);

function bytesOf(field: Field): Buffer {
  const { parent, root } = field;
  const isEncoded = parent?.key === 'binaryData' || (parent?.key === 'data' && root.get('kind').text === 'Secret');
  return Buffer.from(field.text, isEncoded ? 'base64' : 'utf8');
}

/** The values of a ConfigMap or Secret by their keys. `stringData` wins over `data`. */
export function dataOf(object: Field): Map<string, Field> {
  const entries = ['data', 'binaryData', 'stringData'].flatMap((key) => object.get(key).entries);
  return new Map(entries.map((field) => [field.key, field]));
}

const fitsSize: Check = (object) => {
  const sizes = Array.from(dataOf(object).values(), (field) => ({ field, size: bytesOf(field).length }));
  const total = sizes.reduce((sum, { size }) => sum + size, 0);
  if (total <= LARGEST_DATA) return;
  const largest = sizes.reduce((a, b) => (b.size > a.size ? b : a));
  largest.field.report('size', `brings the data to ${total} bytes, and the limit is ${LARGEST_DATA}`);
};

const keysOnce: Check = (configMap) => {
  const texts = new Set(configMap.get('data').entries.map(({ key }) => key));
  for (const field of configMap.get('binaryData').entries)
    if (texts.has(field.key)) field.report('duplicate', 'is also a key of data');
};

function isJsonObject(field: Field): boolean {
  try {
    const value: unknown = JSON.parse(bytesOf(field).toString());
    return typeof value === 'object' && !Array.isArray(value);
  } catch {
    return false;
  }
}

const NEEDED_KEYS: ReadonlyMap<string, readonly string[]> = new Map([
  ['kubernetes.io/tls', ['tls.crt', 'tls.key']],
  ['kubernetes.io/ssh-auth', ['ssh-privatekey']],
  ['kubernetes.io/dockercfg', ['.dockercfg']],
  ['kubernetes.io/dockerconfigjson', ['.dockerconfigjson']],
]);

const fitsSecretType: Check = (secret) => {
  const [type, data] = [secret.get('type'), dataOf(secret)];
  for (const key of NEEDED_KEYS.get(type.text) ?? []) {
    const field = data.get(key);
    if (!field) type.report('required', `${type.shown} needs the key ${key}`);
    else if (key.startsWith('.docker') && !isJsonObject(field)) field.report('format', 'must be a JSON object');
    else if (key === 'ssh-privatekey') demand(field);
  }
  if (type.text === 'kubernetes.io/basic-auth' && !data.has('username') && !data.has('password')) {
    type.report('required', `${type.shown} needs the key username or password`);
  }
  if (type.text === 'kubernetes.io/service-account-token')
    demand(secret.get('metadata', 'annotations', 'kubernetes.io/service-account.name'), 'in a token');
};

export const DATA_RULES: Readonly<Record<string, Check>> = {
  'core.v1.ConfigMap': fields({ data: keys, binaryData: keys }, keysOnce, fitsSize),
  'core.v1.Secret': fields({ data: keys, stringData: keys }, fitsSize, fitsSecretType),
};
