import { addTo, groupBy } from '../collections/groups.js';
import { KustardError } from '../diagnostics/error.js';
import { NOWHERE, showPlace } from '../diagnostics/place.js';
import { didYouMean } from '../diagnostics/suggest.js';
import { metadataText } from '../resource/metadata.js';
import { sameValue } from '../yaml/equal.js';
import type { MapNode } from '../yaml/tree.js';
import { type Application, argoKind, OutOfReach, readApplication, type Skipped, skippedFor } from './application.js';
import { type Definitions, definitionsAmong, definitionsAt, joined } from './definitions.js';
import { greedyGlob } from './patterns.js';
import type { Workspace } from './workspace.js';

export interface FoundApplications {
  /** Each parent comes before its children. */
  readonly applications: readonly Application[];
  readonly skipped: readonly Skipped[];
}

/** An Application that renames its own copy would have children without end. */
const MOST_GENERATIONS = 20;
const MOST_APPLICATIONS = 100_000;

/**
 * The Applications that files and folders of the checkout define. A path that does not exist defines none. With
 * `children`, each Application is rendered, and those among its objects are found too.
 */
export async function findApplications(
  workspace: Workspace,
  paths: readonly string[],
  { children = true }: { readonly children?: boolean | undefined } = {},
): Promise<FoundApplications> {
  const search = new Search(workspace);
  const found: Definitions[] = [];
  for (const path of paths) found.push(await definitionsAt(path, workspace.options));
  const { docs, skipped, passedOver = [] } = joined(found);
  search.skipped.push(...skipped);
  for (const doc of docs) await search.add(doc, undefined);
  // Another path or an app of apps may yet lead to these files.
  const unread = new Map(passedOver.map((file) => [file.subject, file]));
  for (const { source } of docs) unread.delete(source?.name ?? '');
  // The list grows as it is read.
  for (const parent of children ? search.applications : []) {
    if (search.applications.length > MOST_APPLICATIONS) {
      throw new KustardError(`there are more than ${MOST_APPLICATIONS} Applications`, parent.place);
    }
    const rendered = await workspace.render(parent);
    if (rendered.status !== 'rendered') continue;
    for (const file of unread.size > 0 ? rendered.inputs.files() : []) unread.delete(workspace.files.show(file));
    for (const doc of definitionsAmong(rendered.objects.map((object) => object.doc))) await search.add(doc, parent);
  }
  search.skipped.push(...unread.values());
  return search.result();
}

/** The Applications that have one of these names, in which `*` stands for any text. With no names, all of them. */
export function chooseApplications(applications: readonly Application[], names: readonly string[]): Application[] {
  const tests = names.map((name) => greedyGlob(name, NOWHERE));
  return applications.filter(({ name, id }) => names.length === 0 || tests.some((fits) => fits(name) || fits(id)));
}

/** Refuses a name that chooses none of the Applications. */
export function requireApplications({ applications, skipped }: FoundApplications, names: readonly string[]): void {
  const unknown = names.find((name) => chooseApplications(applications, [name]).length === 0);
  if (unknown === undefined) return;
  const near = didYouMean(
    unknown,
    applications.map(({ id }) => id),
  );
  const hint = `kustard apps lists them${skipped.length > 0 ? ', and the definitions that were skipped' : ''}.`;
  throw new KustardError(`no Application is named ${unknown}`, NOWHERE, near ?? hint);
}

class Search {
  readonly applications: Application[] = [];
  readonly skipped: Skipped[] = [];
  readonly #byName = new Map<string, Application[]>();
  readonly #sets = new Map<string, MapNode[]>();

  constructor(private readonly workspace: Workspace) {}

  async add(doc: MapNode, parent: Application | undefined): Promise<void> {
    const name = metadataText(doc, 'name');
    try {
      if (generationOf(parent) >= MOST_GENERATIONS) {
        throw new KustardError(`apps of apps are nested more than ${MOST_GENERATIONS} deep`, doc);
      }
      if (argoKind(doc) === 'Application') this.#keep(readApplication(doc, { parent }));
      else await this.#expand(doc, name, parent);
    } catch (error) {
      this.skipped.push(skippedFor(`${argoKind(doc)} ${name}`.trim(), doc, error));
    }
  }

  result(): FoundApplications {
    const renamed = new Map<Application | undefined, Application>();
    for (const app of this.applications) {
      const id = this.#byName.get(app.name)?.length === 1 ? app.name : `${app.namespace}/${app.name}`;
      renamed.set(app, { ...app, id, parent: renamed.get(app.parent) });
    }
    return { applications: [...renamed.values()], skipped: this.skipped };
  }

  async #expand(set: MapNode, name: string, parent: Application | undefined): Promise<void> {
    if (this.#sets.get(name)?.some((known) => isSameDefinition(known, set))) return;
    addTo(this.#sets, name, set);
    const { expandSet } = await import('./sets/expand.js');
    const { docs, problems } = await expandSet(set, this.workspace.options);
    this.skipped.push(...problems.map((error) => skippedFor(`ApplicationSet ${name}`, set, error)));
    const generated = docs.map((doc) => readApplication(doc, { parent, set: name }));
    for (const [first, ...namesakes] of groupBy(generated, (app) => app.name).values()) {
      if (first) this.#keep(first);
      for (const namesake of namesakes) {
        const reason = `the set generates the name ${namesake.name} more than once, which Argo CD refuses`;
        this.skipped.push({
          ...skippedFor(`ApplicationSet ${name}`, set, new KustardError(reason, namesake.place)),
          namesake,
        });
      }
    }
  }

  /** An app of apps often holds itself. Two that differ cannot both be in one Argo CD, so the first stays. */
  #keep(app: Application): void {
    const known = this.#byName.get(app.name)?.find((other) => inSameNamespace(other.doc, app.doc));
    if (!known) {
      this.applications.push(app);
      addTo(this.#byName, app.name, app);
    } else if (!isSameDefinition(known.doc, app.doc)) {
      const reason = `another Application of this name, with another spec, is defined at ${showPlace(known.place)}`;
      const hint = 'If they are for different Argo CD instances, name the paths of one at a time.';
      this.skipped.push({
        ...skippedFor(`Application ${app.name}`, app.doc, new OutOfReach(reason, app.place, hint)),
        namesake: app,
      });
    }
  }
}

function generationOf(app: Application | undefined): number {
  return app ? 1 + generationOf(app.parent) : 0;
}

/** One that names no namespace gets it when it is applied. */
function inSameNamespace(one: MapNode, other: MapNode): boolean {
  const [a, b] = [metadataText(one, 'namespace'), metadataText(other, 'namespace')];
  return !a || !b || a === b;
}

function isSameDefinition(one: MapNode, other: MapNode): boolean {
  return inSameNamespace(one, other) && sameValue(one.get('spec'), other.get('spec'));
}
