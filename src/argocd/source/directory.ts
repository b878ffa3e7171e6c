/** A folder of plain manifests, with the objects that Argo CD takes from it. */
import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE, type Source } from '../../diagnostics/place.js';
import type { BuildRequest, BuildResult } from '../../engine/interfaces/request.js';
import { effectiveSettings } from '../../engine/kustomization/settings.js';
import { BuildContext } from '../../engine/load/context.js';
import { NOT_A_FOLDER } from '../../engine/load/folder.js';
import { readOptions } from '../../engine/load/read-file.js';
import { withSecretsAndAliasesMarked } from '../../resource/secrecy.js';
import { decodeText } from '../../yaml/decode.js';
import { isNull, type MapNode, type Node, nodeAt, type Scalar, textOf } from '../../yaml/tree.js';
import { argoCdGlob } from './glob.js';
import { readAsArgoCd } from './yaml.js';

/** An Application's `spec.source.directory`. */
export interface DirectoryOptions {
  readonly recurse?: boolean | undefined;
  readonly include?: Scalar | undefined;
  readonly exclude?: Scalar | undefined;
  readonly disableExtensionFilter?: boolean | undefined;
}

const MANIFEST_NAME = /\.(?:yaml|yml|json|jsonnet)$/;
const SKIP_MARK = '+argocd:skip-file-rendering';
/** Argo CD passes over a YAML file that starts with no object, unless it holds all of these. */
const MANIFEST_SIGNS = ['apiVersion:', 'kind:', 'metadata:'];

export function renderDirectory(request: BuildRequest, options: DirectoryOptions = {}): BuildResult {
  const build = new BuildContext(request);
  let size = 0;
  const objects = [...manifestFiles(build, options)]
    .flatMap((source) => documentsIn(build, source))
    .flatMap(unwrapped)
    .map((object) => {
      build.count('max-objects', object);
      size += build.weigh(object, object);
      if (size > build.operator['max-output-size'])
        build.refuse('the folder holds too much', 'max-output-size', object);
      const doc = withSecretsAndAliasesMarked(object);
      return { doc, history: request.trace ? [{ cause: { step: 'resource', place: doc } as const, doc }] : undefined };
    });
  return { objects, warnings: build.warnings, settings: effectiveSettings(request, {}) };
}

function* manifestFiles(build: BuildContext, options: DirectoryOptions): Generator<Source> {
  const { files, path } = build.request;
  const top = files.find(path);
  if (top.kind !== 'folder') throw new KustardError(`${files.show(path)} ${NOT_A_FOLDER[top.kind]}`);
  const [include, exclude] = [options.include, options.exclude].map((glob) =>
    glob?.text ? argoCdGlob(glob.text, glob) : undefined,
  );

  function* walk(folder: string, prefix: string): Generator<Source> {
    for (const entry of files.list(folder).toSorted((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)))) {
      build.checkpoint(NOWHERE);
      const [file, relative] = [posix.join(folder, entry), prefix + entry];
      const [found, name] = [files.find(file), files.show(file)];
      // A symlink to a folder has another real path, and is not followed.
      if (found.kind === 'folder' && found.path === file && options.recurse) yield* walk(file, `${relative}/`);
      if (!options.disableExtensionFilter && !MANIFEST_NAME.test(entry)) continue;
      if (found.kind === 'outside') throw new KustardError(`${name} is a symlink that leaves the repository`);
      if (found.kind !== 'file' || exclude?.(relative) || (include && !include(relative))) continue;
      if (found.size > build.operator['max-file-size']) build.refuse(`${name} is too large`, 'max-file-size');
      const text = decodeText(files.read(found.path), name);
      if (!text.includes(SKIP_MARK)) yield { name, text };
    }
  }
  yield* walk(top.path, '');
}

function documentsIn(build: BuildContext, source: Source): MapNode[] {
  const { name, text } = source;
  if (name.endsWith('.jsonnet')) {
    throw new KustardError(`${name} is Jsonnet, which kustard cannot run`, NOWHERE, 'Let Argo CD render this folder.');
  }
  const isJson = name.endsWith('.json');
  const options = readOptions(build);
  const objects: MapNode[] = [];
  try {
    for (const document of readAsArgoCd(source, options)) objects.push(asObject(document));
  } catch (error) {
    const isManifest = isJson || objects.length > 0 || MANIFEST_SIGNS.every((sign) => text.includes(sign));
    if (!(error instanceof KustardError) || error.limit || isManifest) throw error;
    if (/^(?:apiVersion|kind):/m.test(text)) {
      build.warn({
        code: 'skipped',
        message: `the file is left out, as in Argo CD: ${error.reason}`,
        place: error.place,
      });
    }
  }
  const start = { source, offset: 0 };
  if (isJson && !isOneJsonValue(text)) throw new KustardError('a .json file must hold one object, in JSON', start);
  build.countValues(options.tally.values, start);
  return objects;
}

function isOneJsonValue(text: string): boolean {
  try {
    return JSON.parse(text) !== null;
  } catch {
    return false;
  }
}

function asObject(node: Node): MapNode {
  if (node.kind === 'map' && textOf(node.get('kind'))) return node;
  const hint = `If the file is no manifest, move it, or write "# ${SKIP_MARK}" in it.`;
  throw new KustardError('a Kubernetes object with a kind is expected here', node, hint);
}

/** Argo CD takes the `items` of an object of any kind in its place. */
function unwrapped(object: MapNode): MapNode[] {
  const items = object.get('items');
  if (items?.kind === 'list') return items.items.map(asObject);
  return isNull(items) && !nodeAt(object, 'spec') && !nodeAt(object, 'status') ? [] : [object];
}
