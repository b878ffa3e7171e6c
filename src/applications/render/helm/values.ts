import { posix } from 'node:path';
import { itemsAt, mapAt, switchAt, textAt, textsAt } from '../../../argocd/source/values.js';
import { expandBuildVariables } from '../../../argocd/variables.js';
import { KustardError } from '../../../diagnostics/error.js';
import { showUrl } from '../../../diagnostics/show-url.js';
import type { FileTree } from '../../../engine/interfaces/files.js';
import type { Release, TreeFolder } from '../../../engine/interfaces/host.js';
import { tidyPath } from '../../../engine/interfaces/paths.js';
import { Folder } from '../../../engine/load/folder.js';
import { isGlob } from '../../../engine/load/glob.js';
import { type Node, type Scalar, stringNode } from '../../../yaml/tree.js';
import { writeDocuments } from '../../../yaml/write.js';
import { OutOfReach } from '../../application.js';
import { deepGlob } from '../../patterns.js';
import { readBytes } from '../../read-yaml.js';
import { walk } from '../../repositories/walk.js';
import type { SourceCall } from '../source.js';

export interface ValuesFile {
  /** As messages show it. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

interface Located extends TreeFolder {
  readonly entry: Scalar;
}

/** `valueFiles` and then the inline values, weakest first. */
export async function valuesFiles(call: SourceCall, chart: TreeFolder): Promise<ValuesFile[]> {
  const helm = call.source.helm;
  const mayLack = switchAt(helm, 'ignoreMissingValueFiles');
  const located: Located[] = [];
  for (const entry of textsAt(helm, 'valueFiles')) located.push(await locate(entry, call, chart));

  // A file counts once: where it is named, or else where a glob first finds it.
  const keyOf = ({ files, path }: TreeFolder): string => files.show(path);
  const named = new Set(located.map(keyOf));
  const wanted = located.flatMap((one) => {
    if (!isGlob(one.path)) return mayLack && one.files.find(one.path).kind === 'missing' ? [] : [one];
    const found = globMatches(one);
    if (found.length === 0 && !mayLack) throw new KustardError(`${one.entry.text} matches no file`, one.entry);
    return found.filter((match) => !named.has(keyOf(match)));
  });
  const files = [...new Map(wanted.map((one) => [keyOf(one), one]))].map(([name, one]) => ({
    name,
    bytes: read(one, call),
  }));

  const object = mapAt(helm, 'valuesObject');
  const inline = object ? writeDocuments([object]) : textAt(helm, 'values');
  return inline ? [...files, { name: object ? 'valuesObject' : 'values', bytes: Buffer.from(inline) }] : files;
}

/** `parameters` and `fileParameters`, as helm's flags take them. */
export async function assignments(call: SourceCall, chart: TreeFolder): Promise<Release['assignments']> {
  const helm = call.source.helm;
  const parameters = (forced: boolean): string[] => {
    const entries = itemsAt(helm, 'parameters').filter((entry) => switchAt(entry, 'forceString') === forced);
    return entries.map((entry) => `${textAt(entry, 'name')}=${withoutBareCommas(parameterValue(entry, call))}`);
  };
  const contents: string[] = [];
  for (const entry of itemsAt(helm, 'fileParameters')) {
    const file = await locate(stringNode(textAt(entry, 'path'), entry), call, chart);
    contents.push(`${textAt(entry, 'name')}=${Buffer.from(read(file, call))}`);
  }
  return { set: parameters(false), 'set-string': parameters(true), 'set-literal': contents };
}

function parameterValue(entry: Node, { env }: SourceCall): string {
  return expandBuildVariables(textAt(entry, 'value'), env);
}

/** To helm a comma ends a value, except in a list such as `{a,b}`. */
function withoutBareCommas(value: string): string {
  return /^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,');
}

/** A path starts at the chart, with `/` at its repository's root, and with `$name/` at that of the source with this `ref`. */
async function locate(entry: Scalar, call: SourceCall, chart: TreeFolder): Promise<Located> {
  if (/^[a-z][a-z\d+.-]*:\/\//i.test(entry.text)) {
    throw new OutOfReach(`the values at ${showUrl(entry.text)} are not in a repository`, entry);
  }
  const [, name = '', rest = ''] = /^\$([^/]+)(.*)$/s.exec(entry.text) ?? [];
  const referenced: FileTree | undefined = name ? await call.referenced(name) : undefined;
  if (name && !referenced && !/^\{?ARGOCD_APP_/.test(name)) {
    throw new KustardError(`no source of the Application has the ref ${name}`, entry);
  }
  const path = expandBuildVariables(referenced ? rest : entry.text, call.env);
  const from = referenced || path.startsWith('/') ? '.' : chart.path;
  return { files: referenced ?? chart.files, path: tidyPath(`${from}/${path}`), entry };
}

/** In each folder, its own files come before those of its subfolders. */
function globMatches({ files, path, entry }: Located): Located[] {
  const parts = path.split('/');
  const top = files.find(parts.slice(0, parts.findIndex(isGlob)).join('/') || '.');
  if (top.kind !== 'folder') return [];
  const below = parts.slice(parts.findIndex(isGlob));
  const matches = deepGlob(posix.join(top.path, ...below), entry);
  const depth = (folder: string): number => posix.relative(`/${top.path}`, `/${folder}`).split('/').length;
  const entries = [...walk(files, top.path, (folder) => below.includes('**') || depth(folder) < below.length)];
  const order = new Map([top, ...entries].map((one, index) => [one.path, index]));
  const rank = (file: string): number => order.get(posix.dirname(file)) ?? 0;
  return entries
    .filter((one) => one.kind === 'file' && matches(one.path))
    .sort((a, b) => rank(a.path) - rank(b.path))
    .map((one) => ({ files, path: one.path, entry }));
}

function read({ files, path, entry }: Located, { operator }: SourceCall): Uint8Array {
  const found = new Folder(files, '.', false).resolve(path, entry);
  if (found.kind !== 'file') throw new KustardError(`${entry.text} is a folder, but a file is needed`, entry);
  return readBytes(files, found.path, operator, entry);
}
