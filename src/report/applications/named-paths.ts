/** What can be told of an Application or a set that does not render: which paths of the checkout it names. */
import { posix } from 'node:path';
import { findKustomizations } from '../../applications/kustomizations.js';
import { repositoryAt } from '../../applications/repositories/repositories.js';
import type { Workspace } from '../../applications/workspace.js';
import { remembered } from '../../collections/groups.js';
import { tidyPath } from '../../engine/interfaces/paths.js';
import { isWithin } from '../../engine/load/folder.js';
import type { RevisionContents } from '../../sources/revision/contents.js';
import { itemsOf, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import { ReachFinder } from '../reach.js';

/** A template, a variable or a wildcard, and all from the start of its folder's name. */
const UNKNOWN_REST = /[^/{$*?[]*[{$*?[].*/s;
const MANIFEST = /\.(ya?ml|json|jsonnet|libsonnet|tpl)$/;
const NEVER_DEPLOYED = /(^|\/)(\.(?!argocd-source)|node_modules(\/|$))/;
const ANYWHERE = '*';

export class NamedPaths {
  readonly #reach: ReachFinder;
  /** The changed files and new folders that an app could be made of. */
  readonly #manifests: readonly string[];
  readonly #changedBelow = new Map<string, boolean>();

  constructor(
    private readonly workspace: Workspace,
    { changed, symlinks }: RevisionContents,
  ) {
    const { files } = workspace;
    this.#reach = new ReachFinder(files, changed, symlinks, false);
    this.#manifests = [...changed].filter(
      (path) => !NEVER_DEPLOYED.test(path) && (MANIFEST.test(path) || files.find(path).kind === 'folder'),
    );
  }

  /** Whether the change gets to a path that an Application or a set names. */
  areChanged(doc: Node): boolean {
    return this.#pathsIn(doc).some((path) => {
      const start = knownStart(path);
      if (!UNKNOWN_REST.test(path)) return this.isChanged(start);
      return remembered(this.#changedBelow, start, () => this.#isChangedBelow(start));
    });
  }

  /** Whether it gets to a file, or to a folder and what its kustomization includes. */
  isChanged(path: string): boolean {
    return this.#reach.of(path) === 'near';
  }

  #isChangedBelow(folder: string): boolean {
    return (
      this.#manifests.some((path) => isWithin(path, folder) || isWithin(folder, path)) ||
      findKustomizations(this.workspace.files, folder).some((below) => this.isChanged(posix.join(folder, below)))
    );
  }

  /** Sources and git generators may stand at any depth of a set. */
  #pathsIn(node: Node): string[] {
    if (node.kind !== 'map') return itemsOf(node).flatMap((item) => this.#pathsIn(item));
    const sources = [node.get('source'), node.get('drySource'), ...itemsOf(node.get('sources'))];
    const git = node.get('git');
    const searched = ['directories', 'files'].flatMap((key) => itemsOf(nodeAt(git, key)));
    return [
      ...sources.flatMap((source) => (source ? this.#pathsOfSource(source, sources) : [])),
      ...searched.flatMap((entry) => this.#inCheckout(git, textOf(nodeAt(entry, 'path')))),
      ...(/\bsources?\b/.test(textOf(node.get('templatePatch'))) ? [ANYWHERE] : []),
      ...node.values.flatMap((value) => this.#pathsIn(value)),
    ];
  }

  #pathsOfSource(source: Node, all: readonly (Node | undefined)[]): string[] {
    const texts = (...keys: string[]): string[] =>
      itemsOf(nodeAt(source, ...keys)).map((item) => textOf(nodeAt(item, 'path') ?? item));
    const folder = textOf(nodeAt(source, 'path'));
    const others = [
      ...texts('helm', 'valueFiles'),
      ...texts('helm', 'fileParameters'),
      ...texts('kustomize', 'components'),
    ];
    return [
      ...[folder, ...texts('directory', 'jsonnet', 'libs')].flatMap((path) =>
        path ? this.#inCheckout(source, path) : [],
      ),
      ...others.flatMap((path) => {
        const [, ref, rest = ''] = /^\$([^/]+)(.*)$/s.exec(path) ?? [];
        const lender = all.find((other) => textOf(nodeAt(other, 'ref')) === ref);
        if (lender) return this.#inCheckout(lender, rest);
        return folder ? this.#inCheckout(source, path.startsWith('/') ? path : posix.join(folder, path)) : [];
      }),
    ];
  }

  /** A repository that a template fills in may be this one. So may an unknown one, as when the checkout is a fork. */
  #inCheckout(holder: Node | undefined, path: string): string[] {
    const url = textOf(nodeAt(holder, 'repoURL'));
    if (!url || url.includes('{{')) return [`./${path}`];
    const root = repositoryAt(this.workspace.options.repositories, url)?.root;
    if (root === undefined) return knownStart(`./${path}`) === '.' ? [] : [`./${path}`];
    return typeof root === 'string' ? [`${root}/${path}`] : [];
  }
}

function knownStart(path: string): string {
  return tidyPath(path.replace(UNKNOWN_REST, ''));
}
