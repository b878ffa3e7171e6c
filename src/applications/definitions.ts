import { posix } from 'node:path';
import { substitutionVariables } from '../argocd/variables.js';
import { unlessRefused } from '../diagnostics/error.js';
import { type Place, showPlace } from '../diagnostics/place.js';
import { build } from '../engine/build.js';
import type { FileTree } from '../engine/interfaces/files.js';
import { kustomizationFiles } from '../engine/kustomization/locate.js';
import { createHost } from '../sources/host.js';
import type { MapNode, Node } from '../yaml/tree.js';
import { argoKind, OutOfReach, type Skipped, skippedFor } from './application.js';
import { Inputs } from './inputs/inputs.js';
import { hasKustomization, isApp } from './kustomizations.js';
import { readBytes, readText, readYaml, unpacked } from './read-yaml.js';
import { walk } from './repositories/walk.js';
import type { WorkspaceOptions } from './workspace.js';

/** Applications and ApplicationSets as they are written. */
export interface Definitions {
  readonly docs: readonly MapNode[];
  readonly skipped: readonly Skipped[];
  /** Files with Applications that lie below a kustomization that the search met, and that no build has read. */
  readonly passedOver?: readonly Skipped[];
}

const MANIFEST = /\.(ya?ml|json)$/;
const DEFINES = /\bkind["']?\s*:\s*["']?Application(Set)?\b/;
const NONE: Definitions = { docs: [], skipped: [] };

/** What a file defines, or a folder with all that is below it. A folder with a kustomization is built, not searched. */
export async function definitionsAt(path: string, options: WorkspaceOptions): Promise<Definitions> {
  const { files } = options;
  const top = files.find(path);
  if (!('path' in top)) return NONE;
  if (top.kind === 'file') {
    const isKustomization = kustomizationFiles(files, posix.dirname(top.path)).some((file) => file.path === top.path);
    return isKustomization ? definitionsAt(posix.dirname(top.path), options) : inFile(top.path, options, true);
  }
  const isKustomization = (folder: string): boolean => hasKustomization(files, folder);
  const isChart = (folder: string): boolean =>
    !isKustomization(folder) && files.find(posix.join(folder, 'Chart.yaml')).kind === 'file';
  if (isKustomization(top.path)) return inKustomization(top.path, options);
  if (isChart(top.path)) return inChart(top.path, options);
  const enters = (folder: string): boolean =>
    posix.basename(folder) !== 'node_modules' && !isKustomization(folder) && !isChart(folder);
  // As in Argo CD, a symlink to a file counts, and one to a folder does not.
  const below = [...walk(files, top.path, enters)];
  const folders = below.flatMap(({ path, kind, isLink }) => (kind === 'folder' && !isLink ? path : []));
  return joined([
    ...below.flatMap((entry) =>
      entry.kind === 'file' && MANIFEST.test(entry.path) ? inFile(entry.path, options) : [],
    ),
    await inKustomizations(folders.filter(isKustomization), options),
    ...folders.filter(isChart).map((chart) => inChart(chart, options)),
  ]);
}

export function joined(all: readonly Definitions[]): Definitions {
  return {
    docs: all.flatMap(({ docs }) => docs),
    skipped: all.flatMap(({ skipped }) => skipped),
    passedOver: all.flatMap(({ passedOver = [] }) => passedOver),
  };
}

export function definitionsAmong(documents: readonly Node[]): MapNode[] {
  return unpacked(documents).filter(argoKind);
}

/** A search passes over files that are not about Applications, whatever is wrong with them. */
function inFile(path: string, options: WorkspaceOptions, isNamed = false): Definitions {
  const { files, operator } = options;
  try {
    const isAbout = isNamed || definitionIn([path], options);
    return isAbout ? { docs: definitionsAmong(readYaml(readText(files, path, operator))), skipped: [] } : NONE;
  } catch (error) {
    return { docs: [], skipped: [skippedFor(files.show(path), path, error)] };
  }
}

/** A base that another of these includes is incomplete on its own, and a Component always is. */
async function inKustomizations(folders: readonly string[], options: WorkspaceOptions): Promise<Definitions> {
  const { files } = options;
  const built = new Map<string, Definitions>();
  const [read, included] = [new Set<string>(), new Set<string>()];
  const isIncluded = (folder: string): boolean =>
    kustomizationFiles(files, folder).some(({ path }) => included.has(path));
  for (const folder of folders) {
    if (!isApp(files, folder) || isIncluded(folder)) continue;
    const inputs = new Inputs(files);
    const { docs, skipped } = await inKustomization(folder, { ...options, files: inputs.tree });
    const sign = () => definitionIn([...inputs.files(), ...filesBelow(folder, files)], options);
    built.set(folder, { docs, skipped: skipped.map((failure) => weighed(failure, sign())) });
    for (const file of inputs.files()) {
      read.add(file);
      if (posix.dirname(file) !== folder) included.add(file);
    }
  }
  const own = [...built].filter(([folder]) => !isIncluded(folder));
  const passedOver = own
    .flatMap(([folder, { skipped }]) => (skipped.length > 0 ? [] : filesBelow(folder, files)))
    .flatMap((file) => (read.has(file) ? [] : notIncluded(file, options)));
  return { ...joined(own.map(([, found]) => found)), passedOver };
}

/** Most kustomizations are apps, and the failure of one that shows no sign of Applications is not the search's. */
function weighed(failure: Skipped, sign: Place | undefined): Skipped {
  if (!sign) return { ...failure, broken: false, isUnlikely: true };
  if (failure.broken) return failure;
  const way = `There are Applications at ${showPlace(sign)}. To read them as they are written, name their file or folder.`;
  return { ...failure, error: failure.error.retold({ hint: [failure.error.hint, way].filter(Boolean).join('\n') }) };
}

function notIncluded(file: string, options: WorkspaceOptions): Skipped[] {
  const place = definitionIn([file], options);
  if (!place) return [];
  const reason = 'this file lies below a kustomization that does not include it';
  const error = new OutOfReach(reason, place, 'If Argo CD has its Applications, name the file or its folder too.');
  return [skippedFor(options.files.show(file), file, error)];
}

async function inKustomization(path: string, options: WorkspaceOptions): Promise<Definitions> {
  const { files, env, hostOptions } = options;
  hostOptions?.onProgress?.(`Building ${files.show(path)}`);
  const host = hostOptions && createHost(hostOptions);
  try {
    const { objects } = await build({ ...options, path, host, variables: substitutionVariables(env) });
    return { docs: definitionsAmong(objects.map(({ doc }) => doc)), skipped: [] };
  } catch (error) {
    return { docs: [], skipped: [skippedFor(files.show(path), path, error)] };
  } finally {
    await host?.close();
  }
}

/** A chart gives Applications only with the values that some Application gives it. */
function inChart(chart: string, options: WorkspaceOptions): Definitions {
  const templates = filesBelow(chart, options.files).filter((path) => path.includes('templates/'));
  const place = definitionIn(templates, options);
  if (!place) return NONE;
  const reason = 'this Helm chart defines Applications, which depend on its values';
  const error = new OutOfReach(reason, place, 'Name the Application that renders the chart.');
  return { docs: [], skipped: [skippedFor(options.files.show(chart), chart, error)] };
}

function filesBelow(folder: string, files: FileTree): string[] {
  return [...walk(files, folder, () => true)].flatMap(({ path, kind }) => (kind === 'file' ? path : []));
}

/** Where the text of some manifest first looks like an Application or a set. */
function definitionIn(paths: readonly string[], { files, operator }: WorkspaceOptions): Place | undefined {
  for (const path of paths.filter((name) => MANIFEST.test(name))) {
    // A file in another encoding is still recognised, and is refused when it is read.
    const lenient = () => ({
      name: files.show(path),
      text: new TextDecoder().decode(readBytes(files, path, operator)),
    });
    const source = unlessRefused(() => readText(files, path, operator)) ?? unlessRefused(lenient);
    const offset = source?.text.search(DEFINES) ?? -1;
    if (offset >= 0) return { source, offset };
  }
  return undefined;
}
