/** KSOPS's generator (https://github.com/viaduct-ai/kustomize-sops), without its program. */
import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { compareText } from '../../collections/compare-text.js';
import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import type { AppSettings } from '../../settings/table.js';
import { type MapNode, mapNode, type Node, type Scalar, stringNode, textOf } from '../../yaml/tree.js';
import { Fields, type OnUnknown } from '../kustomization/fields.js';
import type { BuildContext } from '../load/context.js';
import { Folder, showEntry } from '../load/folder.js';
import { objectsIn } from '../load/objects.js';
import { type OpenFile, openFound } from '../load/read-file.js';
import { readKsopsEnv } from './ksops-env.js';
import { decrypted } from './open.js';

const FIELDS = ['apiVersion', 'kind', 'metadata', 'files', 'secretFrom'] as const;
const SECRET_FIELDS = ['metadata', 'type', 'files', 'binaryFiles', 'envs'] as const;
const METADATA_FIELDS = ['name', 'namespace', 'labels', 'annotations'] as const;

/** The kustomization that lists the generator. */
interface Listing {
  readonly build: BuildContext;
  readonly folder: Folder;
  readonly settings: AppSettings;
  readonly onUnknownField: OnUnknown;
}

type Pair = readonly [string, Node];

/** ksops never looks at the version, so files with other versions than v1 are in use. */
export function isKsops(config: MapNode): boolean {
  return textOf(config.get('apiVersion')).startsWith('viaduct.ai/') && textOf(config.get('kind')) === 'ksops';
}

/** The objects that ksops prints for a configuration. */
export async function ksopsObjects(listing: Listing, config: MapNode): Promise<MapNode[]> {
  const fields = new Fields(config, FIELDS, 'a ksops generator', listing.onUnknownField);
  if (!fields.get('files') && !fields.get('secretFrom')) {
    throw new KustardError('a ksops generator needs files or secretFrom', config);
  }
  const secrets = fields.children('secretFrom', SECRET_FIELDS);
  const documents = await inOrder([
    ...fields.scalars('files').map(async (entry) => (await open(listing, entry)).documents('objects')),
    ...secrets.map(async (secret) => [await secretFrom(listing, secret)]),
  ]);
  return documents.flatMap((each) => objectsIn(each, listing.settings));
}

/** Files are decrypted side by side, but of several failures the first entry's is told. */
async function inOrder<T>(work: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** ksops reads past kustomize's load restrictor, so any file of the repository will do. */
function open({ build, folder }: Listing, entry: Scalar, path = entry.text): Promise<OpenFile> {
  const repository = new Folder(folder.files, folder.path, false);
  const found = repository.resolve(path, entry);
  if (found.kind === 'folder') throw new KustardError(`${showEntry(path)} is a folder, but a file is needed`, entry);
  return decrypted(build, openFound(build, repository, found, entry), entry);
}

async function secretFrom(listing: Listing, fields: Fields<(typeof SECRET_FIELDS)[number]>): Promise<MapNode> {
  const { node } = fields;
  const metadata = fields.child('metadata', METADATA_FIELDS);
  const [texts, binaries, envs] = [fields.scalars('files'), fields.scalars('binaryFiles'), fields.scalars('envs')];
  const [stringData = [], data = []] = await inOrder([
    inOrder([
      ...texts.map((entry) => wholeFile(listing, entry, 'utf8')),
      ...envs.map(async (entry) => readKsopsEnv(listing.build, await open(listing, entry))),
    ]),
    inOrder(binaries.map((entry) => wholeFile(listing, entry, 'base64'))),
  ]);
  const sorted = (pairs: readonly Pair[]): MapNode =>
    mapNode(
      [...new Map(pairs)].sort(([a], [b]) => compareText(a, b)),
      node,
    );
  return withoutEmpty(node, [
    ['apiVersion', stringNode('v1', node)],
    ['kind', stringNode('Secret', node)],
    [
      'metadata',
      withoutEmpty(metadata.node, [
        ['name', metadata.scalar('name')],
        ['namespace', metadata.scalar('namespace')],
        ['labels', mapNode(metadata.pairs('labels'), node)],
        ['annotations', mapNode(metadata.pairs('annotations'), node)],
      ]),
    ],
    ['type', fields.scalar('type')],
    ['stringData', sorted(stringData.flat())],
    ['data', sorted(data.flat())],
  ]);
}

function withoutEmpty(place: Place, pairs: readonly Pair[]): MapNode {
  return mapNode(
    pairs.filter(([, value]) => (value.kind === 'map' ? value.keys.length > 0 : textOf(value) !== '')),
    place,
  );
}

async function wholeFile(listing: Listing, entry: Scalar, encoding: 'utf8' | 'base64'): Promise<Pair[]> {
  const parts = entry.text.split('=');
  if (parts.length > 2 || parts.includes('')) throw new KustardError('this entry must be a path, or KEY=path', entry);
  const [key = '', path] = parts;
  const file = await open(listing, entry, path ?? key);
  const bytes = Buffer.from(file.bytes());
  if (encoding === 'utf8' && !isUtf8(bytes)) {
    throw new KustardError(`${file.name} does not hold UTF-8 text`, entry, 'List it under binaryFiles.');
  }
  const place = { source: { name: file.name, text: '', secret: true }, offset: 0, secret: 'value' } as const;
  return [[path === undefined ? posix.basename(key) : key, stringNode(bytes.toString(encoding), place)]];
}
