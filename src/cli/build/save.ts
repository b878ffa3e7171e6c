import { mkdirSync, readdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { replaceFiles, writing } from '../../edit/replace-files.js';
import { CLUSTER } from '../../kubernetes/identity.js';
import { Catalog } from '../../kubernetes/merging/catalog.js';
import { identityOf } from '../../resource/resource.js';
import { type MapNode, nodeAt } from '../../yaml/tree.js';
import { type Format, formatManifest, formatManifests } from '../terminal/manifests.js';

const LONGEST_FILE_NAME = 255;
/** A name that `fileNames` gives. */
const OBJECT_FILE = /(^|_)v\d[a-z\d]*_[a-z\d]+(_.+)?\.(yaml|json)$/;

/** `--output`: one file, or a file for each object in a folder that exists. */
export function saveManifests(docs: readonly MapNode[], output: string, format: Format): void {
  const existing = writing(output, () => statSync(output, { throwIfNoEntry: false }));
  if (existing?.isDirectory()) {
    const files = [...fileNames(docs, format)].map(([name, doc]) => [join(output, name), formatManifest(doc, format)]);
    replaceFiles(files as [string, string][]);
  } else if (output.endsWith('/')) {
    throw new KustardError(`cannot write into ${output}: there is no such folder`);
  } else if (existing && (!existing.isFile() || output.startsWith('/dev/'))) {
    writing(output, () => writeFileSync(output, formatManifests(docs, format)));
  } else {
    replaceFiles([[existing ? realpathSync(output) : output, formatManifests(docs, format)]]);
  }
}

/** A subfolder of `output` for each name, with a file for each object. Those of objects that are gone are removed. */
export function saveFolders(folders: ReadonlyMap<string, readonly MapNode[]>, output: string, format: Format): void {
  const paths = [...folders.keys()].map((name) => join(output, name));
  const files = new Map(
    [...folders].flatMap(([folder, docs]) =>
      [...fileNames(docs, format)].map(
        ([name, doc]) => [join(output, folder, name), formatManifest(doc, format)] as const,
      ),
    ),
  );
  for (const path of paths) writing(path, () => mkdirSync(path, { recursive: true }));
  replaceFiles([...files]);
  const present = paths.flatMap((path) =>
    readdirSync(path).flatMap((name) => (OBJECT_FILE.test(name) ? join(path, name) : [])),
  );
  for (const path of present) if (!files.has(path)) writing(path, () => rmSync(path));
}

/** kustomize's names: group, version, kind and name, after the namespace if the objects have several. */
function fileNames(docs: readonly MapNode[], format: Format): Map<string, MapNode> {
  const catalog = new Catalog();
  const identities = new Map(docs.map((doc) => [doc, identityOf(doc, catalog)]));
  const namespaces = new Set(
    [...identities.values()]
      .map(({ effectiveNamespace }) => effectiveNamespace)
      .filter((effectiveNamespace) => effectiveNamespace !== CLUSTER),
  );
  const named = new Map<string, MapNode>();
  for (const [doc, { effectiveNamespace, group, version, kind, name }] of identities) {
    const parts = [
      namespaces.size > 1 && effectiveNamespace !== CLUSTER && effectiveNamespace,
      group,
      version,
      kind,
      name,
    ].filter(Boolean);
    const file = `${parts.join('_').toLowerCase()}.${format}`;
    const refuse = (reason: string): never => {
      throw new KustardError(
        `cannot write ${JSON.stringify(file)}: ${reason}`,
        nodeAt(doc, 'metadata', 'name') ?? doc,
        'Write to one file instead.',
      );
    };
    if (/[/\0]/.test(file) || Buffer.byteLength(file) > LONGEST_FILE_NAME) refuse('it is no valid file name');
    if (named.has(file)) refuse('another object has the same file name');
    named.set(file, doc);
  }
  return named;
}
