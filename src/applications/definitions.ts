import { posix } from 'node:path';
import { substitutionVariables } from '../argocd/variables.js';
import { type KustardError, unlessRefused } from '../diagnostics/error.js';
import { build } from '../engine/build.js';
import { field } from '../engine/kustomization/field-names.js';
import { kustomizationFiles, readKustomizationFile } from '../engine/kustomization/locate.js';
import { createHost } from '../sources/host.js';
import { type MapNode, type Node, textOf } from '../yaml/tree.js';
import { argoKind, OutOfReach, type Skipped, skippedFor } from './application.js';
import { Inputs } from './inputs/inputs.js';
import { readText, readYaml, unpacked } from './read-yaml.js';
import { walk } from './repositories/walk.js';
import type { WorkspaceOptions } from './workspace.js';

/** Applications and ApplicationSets as they are written. */
export interface Definitions {
  readonly docs: readonly MapNode[];
  readonly skipped: readonly Skipped[];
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
  const isKustomization = (folder: string): boolean => kustomizationFiles(files, folder).length > 0;
  const isChart = (folder: string): boolean => files.find(posix.join(folder, 'Chart.yaml')).kind === 'file';
  const isPlain = (folder: string): boolean => !isKustomization(folder) && !isChart(folder);
  const enters = (folder: string): boolean => posix.basename(folder) !== 'node_modules' && isPlain(folder);
  const below = isPlain(top.path) ? [...walk(files, top.path, enters)].filter(({ isLink }) => !isLink) : [top];
  const folders = below.flatMap((entry) => (entry.kind === 'folder' ? entry.path : []));
  const found = [
    ...below.flatMap((entry) =>
      entry.kind === 'file' && MANIFEST.test(entry.path) ? inFile(entry.path, options) : [],
    ),
    ...(await inKustomizations(folders.filter(isKustomization), options)),
    ...folders.filter((folder) => isChart(folder) && !isKustomization(folder)).map((chart) => inChart(chart, options)),
  ];
  return { docs: found.flatMap(({ docs }) => docs), skipped: found.flatMap(({ skipped }) => skipped) };
}

export function definitionsAmong(documents: readonly Node[]): MapNode[] {
  return unpacked(documents).filter(argoKind);
}

/** A search passes over files that are not about Applications, whatever is wrong with them. */
function inFile(path: string, { files, operator }: WorkspaceOptions, isNamed = false): Definitions {
  try {
    const source = readText(files, path, operator);
    return isNamed || DEFINES.test(source.text) ? { docs: definitionsAmong(readYaml(source)), skipped: [] } : NONE;
  } catch (error) {
    return { docs: [], skipped: [skippedFor(files.show(path), error)] };
  }
}

/** A base that another of these includes is incomplete on its own, and a Component always is. */
async function inKustomizations(folders: readonly string[], options: WorkspaceOptions): Promise<Definitions[]> {
  const { files, env, hostOptions } = options;
  const kindOf = (folder: string): string =>
    textOf(
      field(
        unlessRefused(() => readKustomizationFile(files, folder)),
        'kind',
      ),
    );
  const built = new Map<string, Definitions>();
  const included = new Set<string>();
  const isIncluded = (folder: string): boolean =>
    kustomizationFiles(files, folder).some(({ path }) => included.has(path));
  for (const path of folders) {
    if (kindOf(path) === 'Component' || isIncluded(path)) continue;
    hostOptions?.onProgress?.(`Building ${files.show(path)}`);
    const inputs = new Inputs(files);
    const host = hostOptions && createHost(hostOptions);
    try {
      const { objects } = await build({
        ...options,
        files: inputs.tree,
        path,
        host,
        variables: substitutionVariables(env),
      });
      built.set(path, { docs: definitionsAmong(objects.map(({ doc }) => doc)), skipped: [] });
    } catch (error) {
      built.set(path, { docs: [], skipped: [skippedFor(files.show(path), error)] });
    } finally {
      await host?.close();
    }
    for (const file of inputs.files()) if (posix.dirname(file) !== path) included.add(file);
  }
  // Kustomizations that include each other have failed, and that must still be told.
  const isCircle = ({ skipped }: Definitions): boolean =>
    skipped.some(({ error }) => /cycle|includes itself/.test(error.reason));
  return [...built].flatMap(([path, found]) => (isIncluded(path) && !isCircle(found) ? [] : found));
}

/** A chart gives Applications only with the values that some Application gives it. */
function inChart(chart: string, { files, operator }: WorkspaceOptions): Definitions {
  for (const { path, kind } of walk(files, chart, () => true)) {
    const source = kind === 'file' && MANIFEST.test(path) && unlessRefused(() => readText(files, path, operator));
    const offset = source && path.includes('templates/') ? source.text.search(/^kind: *["']?Application(Set)?\b/m) : -1;
    if (!source || offset < 0) continue;
    const reason = 'this Helm chart defines Applications, which depend on its values';
    const error: KustardError = new OutOfReach(
      reason,
      { source, offset },
      'Name the Application that renders the chart.',
    );
    return { docs: [], skipped: [skippedFor(files.show(chart), error)] };
  }
  return NONE;
}
