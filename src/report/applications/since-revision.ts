import type { Application, Skipped } from '../../applications/application.js';
import type { FoundApplications } from '../../applications/find.js';
import type { Workspace } from '../../applications/workspace.js';
import { groupBy } from '../../collections/groups.js';
import { sameValue } from '../../yaml/equal.js';
import type { TimeLimit } from '../compare/time-limit.js';
import type { AppDiff } from '../model.js';
import { compareVersions, type Version } from './changes.js';
import type { NamedPaths } from './named-paths.js';
import { type ApplicationPair, pairApplications } from './pairs.js';

/** A tree with the Applications that it defines. */
export interface SearchedTree {
  readonly workspace: Workspace;
  readonly found: FoundApplications;
}

/** The Applications of a revision and of the working tree, side by side. */
export class ApplicationChanges {
  /** How many of those that the change does not reach could not be rendered. */
  unseen = 0;
  readonly #children: ReadonlyMap<Application | undefined, readonly Application[]>;

  constructor(
    private readonly past: SearchedTree,
    private readonly present: SearchedTree,
    private readonly named: NamedPaths,
    private readonly onlyAffected: boolean,
  ) {
    this.#children = groupBy([...past.found.applications, ...present.found.applications], ({ parent }) => parent);
  }

  /** An Application is not removed just because what defines it no longer renders. That failure is told instead. */
  async pairs(): Promise<ApplicationPair[]> {
    const pairs = pairApplications(this.past.found.applications, this.present.found.applications);
    const successors = new Map(pairs);
    const keyOf = ({ subject, error }: Skipped): string => `${subject}\n${error.reason}`;
    const known = new Set(this.past.found.skipped.map(keyOf));
    const newlySkipped = new Set(
      this.present.found.skipped.filter((one) => !known.has(keyOf(one))).map(({ subject }) => subject),
    );
    // A file or a folder that fails may have held any of them.
    const mayLackAny = [...newlySkipped].some((subject) => !/^Application(Set)? /.test(subject));
    const isOutOfSight = async (app: Application): Promise<boolean> => {
      if (newlySkipped.has(`Application ${app.name}`) || newlySkipped.has(`ApplicationSet ${app.set}`)) return true;
      if (!app.parent) return mayLackAny;
      const parent = successors.get(app.parent);
      return parent ? (await this.present.workspace.render(parent)).status !== 'rendered' : isOutOfSight(app.parent);
    };
    const wanted: ApplicationPair[] = [];
    for (const pair of pairs) if (pair[1] || !(await isOutOfSight(pair[0] as Application))) wanted.push(pair);
    return wanted;
  }

  /** With `onlyAffected`, it gives nothing for an Application that the change does not reach. */
  async compare([before, after]: ApplicationPair, time: TimeLimit): Promise<AppDiff | undefined> {
    // The working tree goes first: the revision takes over its render where no input differs.
    const now = after && (await this.#versionOf(after, this.present));
    const old = before && (await this.#versionOf(before, this.past));
    if (!this.onlyAffected || !old || !now || this.#isReached(old, now)) return compareVersions(old, now, time);
    if (now.rendered.status !== 'rendered') this.unseen++;
    return undefined;
  }

  async #versionOf(app: Application, { workspace }: SearchedTree): Promise<Version> {
    const children = [];
    for (const child of this.#children.get(app) ?? [])
      children.push({ app: child, rendered: await workspace.render(child) });
    return { app, workspace, rendered: await workspace.render(app), children };
  }

  #isReached(old: Version, { app, rendered }: Version): boolean {
    if (old.rendered !== rendered || !sameValue(old.app.doc, app.doc)) return true;
    // A render that ends early may not have got as far as the changed file.
    return rendered.status !== 'rendered' && this.named.areChanged(app.doc);
  }
}
