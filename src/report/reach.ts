import { posix } from 'node:path';
import { glanceAt, hasKustomization } from '../applications/kustomizations.js';
import { unlessRefused } from '../diagnostics/error.js';
import type { FileTree } from '../engine/interfaces/files.js';
import { looksRemote } from '../engine/interfaces/host.js';
import { tidyPath } from '../engine/interfaces/paths.js';
import { field } from '../engine/kustomization/field-names.js';
import { expandGlob, isGlob } from '../engine/load/glob.js';
import { decodeText } from '../yaml/decode.js';
import { readDocuments } from '../yaml/read.js';
import { itemsOf, type Node, textOf } from '../yaml/tree.js';

const INCLUDES = ['resources', 'bases', 'components'];
const PLUGINS = ['generators', 'transformers', 'validators'];
/** These become a part of a chart's path. */
const CHART_PARTS = /^(chart)?(name|version)$/i;
const LEAVES_FOLDER = /(^|[/=\s])\.\.(\/|\s|$)|(^|=)\//;

/** `near`: a changed file lies in a folder that the app names. `maybe`: only a build can tell. */
export type Reach = 'no' | 'maybe' | 'near';

function furthest(reaches: readonly Reach[]): Reach {
  return reaches.includes('near') ? 'near' : reaches.includes('maybe') ? 'maybe' : 'no';
}

/** Some paths, to be asked whether one of them is a given path, lies below it, or is a folder above it. */
class PathSet {
  readonly #paths: ReadonlySet<string>;
  readonly #holders = new Set<string>();

  constructor(paths: Iterable<string>) {
    this.#paths = new Set(paths);
    for (let path of this.#paths) for (; !this.#holders.has(path); path = posix.dirname(path)) this.#holders.add(path);
  }

  touches(path: string): boolean {
    if (this.#holders.has(path)) return true;
    for (let end = path.indexOf('/'); end > 0; end = path.indexOf('/', end + 1))
      if (this.#paths.has(path.slice(0, end))) return true;
    return false;
  }
}

/**
 * Rules out, without building, the folders that a change cannot reach. A build reads below its kustomizations' folders,
 * and elsewhere only by a path that has `..`, starts with a slash or passes a symlink. So every text that looks like
 * that counts as a path, whatever its field, and whatever cannot be followed is `maybe`.
 */
export class ReachFinder {
  readonly #changed: PathSet;
  readonly #symlinks: PathSet;
  readonly #known = new Map<string, Reach>();

  constructor(
    private readonly files: FileTree,
    changed: Iterable<string>,
    symlinks: Iterable<string>,
    /** Whether plugins may run programs, which can read any file. */
    private readonly runsPrograms: boolean,
  ) {
    this.#changed = new PathSet(changed);
    this.#symlinks = new PathSet(symlinks);
  }

  /** How far the change gets to a file, or to a folder and all that its kustomization names. */
  of(path: string): Reach {
    let reach = this.#known.get(path);
    if (!reach) {
      // For a kustomization that includes itself.
      this.#known.set(path, 'maybe');
      reach = this.#changed.touches(path) ? 'near' : this.#beyond(path);
      this.#known.set(path, reach);
    }
    return reach;
  }

  #beyond(path: string): Reach {
    const found = this.files.find(path);
    if ('path' in found && found.path !== path) return furthest(['maybe', this.of(found.path)]);
    const own = this.#symlinks.touches(path) ? 'maybe' : 'no';
    if (found.kind !== 'folder') return own;
    const kustomization = glanceAt(this.files, path);
    if (!kustomization) return hasKustomization(this.files, path) ? 'maybe' : own;
    const entries = (names: string[]): string[] =>
      names.flatMap((name) => itemsOf(field(kustomization, name)).map(textOf));
    return furthest([
      own,
      this.#ofTexts(path, kustomization),
      ...entries(INCLUDES).map((entry) =>
        isGlob(entry) && !looksRemote(entry) ? this.#ofGlob(path, entry) : this.of(pathOf(path, entry)),
      ),
      ...entries(PLUGINS).map((entry) => this.#ofPlugin(path, entry)),
    ]);
  }

  /** What it matched at the revision may be gone, so it is never `no`. */
  #ofGlob(folder: string, pattern: string): Reach {
    const matches = unlessRefused(() => expandGlob(this.files, folder, pattern)) ?? [];
    return furthest(['maybe', ...matches.map((match) => this.of(pathOf(folder, match)))]);
  }

  /** A plugin's configuration names files from the kustomization's folder. */
  #ofPlugin(folder: string, entry: string): Reach {
    const found = this.files.find(pathOf(folder, entry));
    const read = (path: string): Node[] => readDocuments({ name: path, text: decodeText(this.files.read(path), path) });
    const documents = found.kind === 'file' ? unlessRefused(() => read(found.path)) : undefined;
    if (!documents) return furthest(['maybe', this.of(pathOf(folder, entry))]);
    return furthest([this.runsPrograms ? 'maybe' : 'no', ...documents.map((doc) => this.#ofTexts(folder, doc))]);
  }

  #ofTexts(folder: string, node: Node, key = ''): Reach {
    if (node.kind === 'map')
      return furthest(node.values.map((value, index) => this.#ofTexts(folder, value, node.keys[index])));
    if (node.kind === 'list') return furthest(node.items.map((item) => this.#ofTexts(folder, item, key)));
    const { text } = node;
    if (!LEAVES_FOLDER.test(text)) return 'no';
    if (text.includes('..') && (isGlob(text) || CHART_PARTS.test(key))) return 'maybe';
    // A generator's file may be written `key=path`.
    return furthest([text, text.slice(text.indexOf('=') + 1)].map((path) => this.of(pathOf(folder, path))));
  }
}

function pathOf(folder: string, entry: string): string {
  return tidyPath(entry.startsWith('/') ? `.${entry}` : `${folder}/${entry}`);
}
