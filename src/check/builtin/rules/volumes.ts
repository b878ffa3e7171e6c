import { apiTable } from '../../../kubernetes/api/table.js';
import {
  all,
  atMostOne,
  type Check,
  demand,
  each,
  exactlyOne,
  fields,
  forbid,
  formed,
  oneOf,
  range,
  required,
} from '../../values/checks.js';
import type { Field } from '../../values/field.js';
import { dnsLabel, dnsSubdomain, QUALIFIED_NAME } from '../../values/forms.js';
import { aboveZero, notNegativeAmount } from '../../values/quantity.js';

const climbs = (path: string): boolean => path.split('/').includes('..');

export const relativePath = formed('format', {
  test: (text) => !text.startsWith('/') && !climbs(text),
  expected: 'a relative path without ".."',
});

const fileMode: Check = (field) => {
  const { number = 0 } = field;
  if (number < 0 || number > 0o777)
    field.mustBe('range', 'from 0 to 511, which is 0777', 'A mode in octal starts with 0.');
};

/** The kinds of storage are the fields that hold a source. */
function sourcesOf(definition: string): string[] {
  const entries = Object.entries(apiTable().definitions[definition] ?? {});
  return entries
    .filter(([, field]) => /Source$/.test(typeof field === 'string' ? field : field.type))
    .map(([key]) => key);
}

const accessModes: Check = (list) => {
  const once = list.items.find(({ text }) => text === 'ReadWriteOncePod');
  if (once && list.items.some(({ text }) => text !== once.text)) forbid(once, 'together with other modes');
};

/** Without a group, it can only be another claim. */
const dataSource: Check = (source) => {
  const kind = source.get('kind');
  if (kind.text && kind.text !== 'PersistentVolumeClaim') demand(source.get('apiGroup'), `for the kind ${kind.shown}`);
};

/** A server drops a claim's `dataSource` that is neither another claim nor a snapshot. */
export function dropsDataSource(spec: Field): boolean {
  const isUsable = /^(PersistentVolumeClaim|VolumeSnapshot)$/.test(spec.get('dataSource', 'kind').text);
  return !isUsable && spec.root.get('kind').text === 'PersistentVolumeClaim';
}

/** A StatefulSet's claim takes the place of a volume of the same name, so that volume need not name a claim. */
export function givesWayToClaim(volume: Field): boolean {
  if (volume.get('persistentVolumeClaim', 'claimName').isSet) return false;
  const claims = volume.root.get('spec', 'volumeClaimTemplates').items;
  return claims.some((claim) => claim.get('metadata', 'name').text === volume.get('name').text);
}

const volumeFieldPath: Check = (field) => {
  if (/^metadata\.(labels|annotations)\['.+'\]$/.test(field.text)) return;
  oneOf('metadata.name', 'metadata.namespace', 'metadata.uid', 'metadata.labels', 'metadata.annotations')(field);
};

export const VOLUME_RULES: Readonly<Record<string, Check>> = {
  'core.v1.Volume': fields({ name: dnsLabel }, (volume) => {
    if (volume.entries.length > 2) atMostOne(...sourcesOf('core.v1.Volume'))(volume);
  }),
  'core.v1.ConfigMapVolumeSource': fields({ defaultMode: fileMode }, required('name')),
  'core.v1.SecretVolumeSource': fields({ defaultMode: fileMode }, required('secretName')),
  'core.v1.ProjectedVolumeSource': fields({ defaultMode: fileMode }),
  'core.v1.DownwardAPIVolumeSource': fields({ defaultMode: fileMode }),
  'core.v1.VolumeProjection': atMostOne('configMap', 'secret', 'downwardAPI', 'serviceAccountToken'),
  'core.v1.ConfigMapProjection': required('name'),
  'core.v1.SecretProjection': required('name'),
  'core.v1.ServiceAccountTokenProjection': fields({ path: relativePath, expirationSeconds: range(600, 2 ** 32) }),
  'core.v1.KeyToPath': fields({ path: relativePath, mode: fileMode }),
  'core.v1.DownwardAPIVolumeFile': fields(
    {
      path: relativePath,
      mode: fileMode,
      fieldRef: fields({ fieldPath: volumeFieldPath }),
      resourceFieldRef: required('containerName'),
    },
    exactlyOne('fieldRef', 'resourceFieldRef'),
  ),
  'core.v1.EmptyDirVolumeSource': fields({ sizeLimit: notNegativeAmount }),
  'core.v1.EphemeralVolumeSource': required('volumeClaimTemplate'),
  'core.v1.HostPathVolumeSource': fields({
    path: formed('format', { test: (text) => !climbs(text), expected: 'a path without ".."' }),
  }),
  'core.v1.NFSVolumeSource': fields({
    path: formed('format', { test: (text) => text.startsWith('/'), expected: 'an absolute path' }),
  }),
  'core.v1.PersistentVolumeClaim': required('spec'),
  'core.v1.PersistentVolumeClaimSpec': fields(
    { accessModes, storageClassName: dnsSubdomain, dataSourceRef: dataSource },
    required('accessModes'),
    (spec) => all(demand, aboveZero)(spec.get('resources', 'requests', 'storage')),
  ),
  'core.v1.PersistentVolume': required('spec'),
  'core.v1.PersistentVolumeSpec': fields(
    { accessModes, storageClassName: dnsSubdomain, capacity: each(aboveZero), nodeAffinity: required('required') },
    required('accessModes'),
    (spec) => {
      const sources = sourcesOf('core.v1.PersistentVolumeSpec');
      exactlyOne(...sources)(spec);
      demand(spec.get('capacity', 'storage'));
      if (spec.get('local').isSet) demand(spec.get('nodeAffinity'), 'for a local volume');
    },
  ),
  'storage.v1.StorageClass': fields({
    provisioner: formed('name', { ...QUALIFIED_NAME, test: (text) => QUALIFIED_NAME.test(text.toLowerCase()) }),
    reclaimPolicy: (field) => field.text === 'Recycle' && oneOf('Delete', 'Retain')(field),
  }),
};
