import { posix } from 'node:path';
import { asMap, itemsAt, switchAt, textAt } from '../../../argocd/source/values.js';
import { KustardError } from '../../../diagnostics/error.js';
import type { FileTree } from '../../../engine/interfaces/files.js';
import { tidyPath } from '../../../engine/interfaces/paths.js';
import { isWithin } from '../../../engine/load/folder.js';
import type { TextTest } from '../../../resource/paths/pattern.js';
import { type MapNode, mapNode, type Node } from '../../../yaml/tree.js';
import { greedyGlob, pathGlob } from '../../patterns.js';
import { readText, readYaml } from '../../read-yaml.js';
import { openRepository } from '../../repositories/repositories.js';
import { type Entry, walk } from '../../repositories/walk.js';
import { dataOf } from '../../templates/data.js';
import { normalizeName } from '../../templates/functions/strings.js';
import type { Value } from '../../templates/values.js';
import { flattened, type SetContext, withValues } from '../parameters.js';
import type { Parameters } from '../substitution.js';

export async function gitParameters(
  generator: MapNode,
  { workspace, substitution }: SetContext,
): Promise<Parameters[]> {
  const [directories, patterns] = [itemsAt(generator, 'directories'), itemsAt(generator, 'files')];
  if (directories.length + patterns.length === 0)
    throw new KustardError('a git generator needs directories or files', generator);
  const wanted = {
    url: textAt(generator, 'repoURL'),
    revision: textAt(generator, 'revision'),
    place: generator.placeOf('repoURL'),
  };
  const { files } = await openRepository(workspace.files, workspace.repositories, wanted);
  const { goTemplate } = substitution;
  const finish = (own: Parameters, folder: string, file?: string): Parameters => {
    const path = pathParameters(folder, file, textAt(generator, 'pathParamPrefix'), goTemplate);
    return withValues(new Map([...(goTemplate ? own : flattened(own)), ...path]), generator, substitution);
  };
  const search = (pattern: string, enters: (folder: string) => boolean): Entry[] => {
    const entries = below(files, pattern, enters);
    substitution.spend(entries.length, generator);
    return entries;
  };

  if (directories.length > 0) {
    const folders = chosen(
      directories,
      (entry) => pathGlob(textAt(entry, 'path'), entry),
      (pattern) => {
        const depth = pattern.split('/').length;
        const isListed = ({ path, kind, isLink }: Entry): boolean =>
          kind === 'folder' && !isLink && !/(^|\/)\./.test(path);
        return search(pattern, (folder) => folder.split('/').length < depth).filter(isListed);
      },
    );
    return folders.filter((folder) => holdsFile(files, folder)).map((folder) => finish(new Map(), folder));
  }
  const paths = chosen(patterns, pathspec, (pattern) =>
    search(tidyPath(pattern), () => true).filter(({ kind }) => kind === 'file'),
  );
  return paths.flatMap((path) => {
    const source = readText(files, path, workspace.operator, generator);
    substitution.spend(source.text.length / 8, generator);
    const [document = mapNode()] = readYaml(source);
    const objects = document.kind === 'list' ? document.items : [document];
    return objects.map((one) =>
      finish(
        dataOf(asMap(one, "a git generator's file, or each of its items,")) as Parameters,
        posix.dirname(path),
        posix.basename(path),
      ),
    );
  });
}

/** The paths that some entry includes and none excludes, sorted. */
function chosen(
  entries: readonly Node[],
  testOf: (entry: Node) => TextTest,
  candidates: (pattern: string) => Entry[],
): string[] {
  const excludes = entries.filter((entry) => switchAt(entry, 'exclude')).map(testOf);
  const included = entries
    .filter((entry) => !switchAt(entry, 'exclude'))
    .flatMap((entry) =>
      candidates(textAt(entry, 'path'))
        .map(({ path }) => path)
        .filter(testOf(entry)),
    );
  return [...new Set(included)].filter((path) => !excludes.some((fits) => fits(path))).sort();
}

/** Argo CD asks `git ls-files`, for which a folder's name means all that it holds. */
function pathspec(entry: Node): TextTest {
  const pattern = tidyPath(textAt(entry, 'path'));
  const fits = greedyGlob(pattern, entry);
  return (path) => isWithin(path, pattern) || fits(path);
}

/** What lies at and below the part of a pattern that has no wildcard. */
function below(files: FileTree, pattern: string, enters: (folder: string) => boolean): Entry[] {
  const parts = pattern.split('/');
  const wild = parts.findIndex((part) => /[*?[\\]/.test(part));
  const path = parts.slice(0, wild < 0 ? undefined : wild).join('/') || '.';
  const top = files.find(path);
  if (!('path' in top)) return [];
  const own = { path, kind: top.kind, isLink: top.path !== path };
  const isEntered = (folder: string): boolean => posix.basename(folder) !== 'node_modules' && enters(folder);
  return top.kind === 'file' || own.isLink ? [own] : [own, ...walk(files, path, isEntered)];
}

/** Git has no empty folders, though a working tree may. */
function holdsFile(files: FileTree, folder: string): boolean {
  for (const { kind, isLink } of walk(files, folder, () => true)) if (kind === 'file' || isLink) return true;
  return false;
}

function pathParameters(
  folder: string,
  filename: string | undefined,
  prefix: string,
  goTemplate: boolean,
): [string, Value][] {
  const names = Object.entries({ basename: posix.basename(folder), ...(filename && { filename }) });
  const parts = names.flatMap(([key, name]): [string, Value][] => [
    [key, name],
    [`${key}Normalized`, normalizeName(name)],
  ]);
  const segments = folder.split('/');
  if (goTemplate) {
    const path = new Map<string, Value>([['path', folder], ...parts, ['segments', segments]]);
    return [prefix ? [prefix, new Map([['path', path]])] : ['path', path]];
  }
  const key = prefix ? `${prefix}.path` : 'path';
  return [
    [key, folder],
    ...parts.map(([part, name]): [string, Value] => [`${key}.${part}`, name]),
    ...segments.map((segment, at): [string, Value] => [`${key}[${at}]`, segment]),
  ];
}
