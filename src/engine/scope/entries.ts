import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import type { Origin } from '../../resource/origin.js';
import { type Scalar, stringNode } from '../../yaml/tree.js';
import { type Checkout, looksRemote } from '../interfaces/host.js';
import { loadKustomization } from '../kustomization/load.js';
import { KUSTOMIZATION_NAMES } from '../kustomization/locate.js';
import { Folder, isWithin, NOT_A_FOLDER, showEntry } from '../load/folder.js';
import { expandGlob, isGlob } from '../load/glob.js';
import { OpenFile, openDownload, openFound, remotesOf } from '../load/read-file.js';
import { decryptedIfWanted } from '../sops/open.js';
import { Scope } from './scope.js';

/** A path, or the paths that it matches if it is a glob. A file with that very name comes first. */
export function expandEntry(scope: Scope, entry: Scalar): Scalar[] {
  const { folder } = scope;
  const { text } = entry;
  if (!isGlob(text) || looksRemote(text) || folder.find(text).kind !== 'missing') return [entry];
  const itself = new Set([folder.path, ...KUSTOMIZATION_NAMES.map((name) => posix.join(folder.path, name))]);
  const paths = expandGlob(folder.files, folder.path, text, entry).filter(
    (path) => !itself.has(posix.join(folder.path, path)),
  );
  if (paths.length === 0) throw new KustardError(`${showEntry(text)} matches no file`, entry);
  return paths.map((path) => stringNode(path, entry));
}

export function resourceEntries(scope: Scope): Scalar[] {
  return [...scope.fields.scalars('resources'), ...scope.fields.scalars('bases')].flatMap((entry) =>
    expandEntry(scope, entry),
  );
}

function isRemote({ folder }: Scope, { text }: Scalar): boolean {
  return looksRemote(text) && (text.includes('://') || folder.find(text).kind !== 'file');
}

/** What an entry of `resources` or `components` leads to: a file of objects, or a kustomization. */
export async function follow(scope: Scope, entry: Scalar, wants: 'resources' | 'component'): Promise<OpenFile | Scope> {
  const target = isRemote(scope, entry) ? await followRemote(scope, entry) : followLocal(scope, entry);
  const isComponent = !(target instanceof OpenFile) && target.kustomization.isComponent;
  if (isComponent === (wants === 'component')) {
    return target instanceof OpenFile ? decryptedIfWanted(scope.build, scope.settings, target, entry) : target;
  }
  const shown = showEntry(entry.text);
  if (isComponent) throw new KustardError(`${shown} is a Component`, entry, 'List it under components.');
  throw new KustardError(`${shown} is not a Component`, entry, 'List it under resources, or give it kind: Component.');
}

function followLocal(scope: Scope, entry: Scalar): OpenFile | Scope {
  const { build, folder } = scope;
  const found = folder.resolve(entry.text, entry);
  if (/\s-\s/.test(entry.text) && !/\s-\s/.test(posix.normalize(entry.text))) {
    const reason = `two entries have run together as ${JSON.stringify(entry.text)}, and kustomize ignores the first`;
    scope.skipOrRefuse(new KustardError(reason, entry, 'Indent the entries of the list alike.'));
  }
  if (found.kind === 'file') return openFound(build, folder, found, entry);
  if (posix.isAbsolute(entry.text)) throw new KustardError('the path of a base must be relative', entry);
  return enter(scope, new Folder(folder.files, found.path, folder.restricted), entry, scope.originOf(entry.text));
}

async function followRemote(scope: Scope, entry: Scalar): Promise<OpenFile | Scope> {
  const opened = await remotesOf(scope.build, entry.text, entry).open(entry.text, entry);
  if (opened instanceof Uint8Array) return openDownload(scope.build, entry.text, opened);
  // For the top of a repository, kustomize's origins show the name of a folder of its own.
  const path = posix.join('.', opened.path).replace(/^\.\/?$/, 'notCloned');
  const origin = scope.origin && { repo: opened.repo, ref: opened.ref, path };
  return enter(scope, checkoutFolder(opened, entry), entry, origin);
}

function checkoutFolder({ files, path }: Checkout, entry: Scalar): Folder {
  const found = files.find(posix.normalize(path || '.'));
  if (found.kind === 'folder') return new Folder(files, found.path, true);
  throw new KustardError(`the path ${path} of ${showUrl(entry.text)} ${NOT_A_FOLDER[found.kind]}`, entry);
}

function enter(parent: Scope, folder: Folder, entry: Scalar, origin: Origin | undefined): Scope {
  const { build } = parent;
  build.checkpoint(entry);
  refuseCycle(parent, folder, entry);
  if (parent.layer.depth >= build.operator['max-include-depth'])
    build.refuse('bases nest too deeply', 'max-include-depth', entry);
  build.count('max-includes', entry);
  const kustomization = build.once(
    build.once(enter, folder.files, () => ({})),
    folder.path,
    () => loadKustomization(build, folder, entry),
  );
  return new Scope(build, folder, kustomization, origin, parent, entry);
}

function refuseCycle(parent: Scope, { files, path }: Folder, entry: Scalar): void {
  const trail: Folder[] = [];
  for (let scope: Scope | undefined = parent; scope; scope = scope.parent) {
    const { folder } = scope;
    trail.push(folder);
    if (folder.files !== files || !isWithin(folder.path, path)) continue;
    if (folder.path !== path) {
      const reason = `${files.show(path)} cannot be a base of ${files.show(folder.path)}, which lies inside it`;
      throw new KustardError(reason, entry, 'Move the base into a folder of its own.');
    }
    const members = [...trail.reverse(), folder].map((member) => member.files.show(member.path));
    throw new KustardError(`the kustomizations include one another: ${members.join(' -> ')}`, entry);
  }
}
