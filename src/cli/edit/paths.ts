import { posix } from 'node:path';
import { argoCdGlob } from '../../argocd/source/glob.js';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { addItems, removeItems } from '../../edit/rules/lists.js';
import { looksRemote } from '../../engine/interfaces/host.js';
import { KUSTOMIZATION_NAMES } from '../../engine/kustomization/locate.js';
import { Folder } from '../../engine/load/folder.js';
import { expandGlob, isGlob } from '../../engine/load/glob.js';
import { type MapNode, stringNode } from '../../yaml/tree.js';
import { commaItems, type Edit, type EditCall } from './call.js';

/** A path that exists, as it is written, or what a glob matches. */
function matches(pattern: string, { files, path }: EditCall): string[] {
  if (pattern && 'path' in new Folder(files, path, false).find(pattern)) return [pattern];
  return isGlob(pattern) && !posix.isAbsolute(pattern) ? expandGlob(files, path, pattern) : [];
}

/** As in kustomize, a pattern that matches nothing is passed over. */
export function existingPaths(patterns: readonly string[], call: EditCall): string[] {
  return patterns.flatMap((pattern) => {
    const paths = matches(pattern, call);
    if (paths.length === 0) call.notice(`${pattern} matches nothing, and is not added`);
    return paths;
  });
}

/** A URL is taken on trust. The build fetches it. */
function requiredPaths(pattern: string, call: EditCall): string[] {
  const paths = looksRemote(pattern) ? [pattern] : matches(pattern, call);
  if (paths.length > 0) return paths;
  if (!isGlob(pattern)) new Folder(call.files, call.path, false).resolve(pattern, NOWHERE);
  throw new KustardError(`${pattern} matches nothing`);
}

function addPaths(kustomization: MapNode, field: string, paths: readonly string[], { notice }: EditCall): MapNode {
  const items = paths.filter((path) => !KUSTOMIZATION_NAMES.includes(path)).map((path) => stringNode(path));
  return addItems(kustomization, field, items, (path) => notice(`${showUrl(path)} is already in ${field}`));
}

export function addRequired(field: string): Edit {
  return (kustomization, call) => {
    const paths = call.flags.noVerify ? call.args : call.args.flatMap((pattern) => requiredPaths(pattern, call));
    return addPaths(kustomization, field, paths, call);
  };
}

export function addExisting(field: string): Edit {
  return (kustomization, call) => addPaths(kustomization, field, existingPaths(call.args, call), call);
}

export const addBases: Edit = (kustomization, call) => {
  const bases = commaItems(call).map((path) => stringNode(path));
  for (const base of bases) new Folder(call.files, call.path, false).resolve(base.text, NOWHERE);
  return addItems(kustomization, 'resources', bases, (path) => {
    throw new KustardError(`${path} is already in resources`);
  });
};

/** Here a glob is matched against the entries, not against the disk. */
function entryGlob(pattern: string): (entry: string) => boolean {
  const parts = pattern.split('/').map((part) => argoCdGlob(part.replace('[^', '[!'), NOWHERE));
  return (entry) => {
    const names = entry.split('/');
    return names.length === parts.length && parts.every((fits, at) => fits(names[at] as string));
  };
}

export function removeMatching(field: string): Edit {
  return (kustomization, { args, notice }) => {
    const patterns = new Set(args);
    const globs = args.filter(isGlob).map((pattern) => ({ pattern, fits: entryGlob(pattern) }));
    const used = new Set<string>();
    const rest = removeItems(kustomization, field, (entry) => {
      const pattern = patterns.has(entry) ? entry : globs.find(({ fits }) => fits(entry))?.pattern;
      if (pattern !== undefined) used.add(pattern);
      return pattern !== undefined;
    });
    for (const pattern of patterns) if (!used.has(pattern)) notice(`${showUrl(pattern)} is not in ${field}`);
    return rest;
  };
}
