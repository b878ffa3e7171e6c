/** Applications as plain data, for `kustard apps` and the library. */
import { locate } from '../diagnostics/place.js';
import { showUrl } from '../diagnostics/show-url.js';
import { shownText } from '../secrets/mask.js';
import { nodeAt } from '../yaml/tree.js';
import { type Application, type Skipped, specText } from './application.js';
import type { FoundApplications } from './find.js';
import { inputFiles, manifestGeneratePaths } from './inputs/generate-paths.js';
import type { Rendered } from './render/application.js';
import type { Workspace } from './workspace.js';

export interface ListedApplication {
  readonly name: string;
  readonly namespace: string;
  readonly project: string;
  readonly destination: { readonly server: string; readonly name: string; readonly namespace: string };
  readonly sources: {
    readonly repoURL: string;
    readonly path: string;
    readonly chart: string;
    readonly targetRevision: string;
  }[];
  /** Where it is written, or the template that generated it. */
  readonly file?: string;
  readonly line?: number;
  readonly applicationSet?: string | undefined;
  /** The app of apps that holds it. */
  readonly parent?: string | undefined;
  /** The files that it reads, from the root of their repository. Empty if it could not be rendered. */
  readonly inputs: string[];
  /** The shortest `manifest-generate-paths` annotation that covers them. Empty if it could not be rendered. */
  readonly manifestGeneratePaths: string;
}

export interface ListedSkip {
  /** Such as `ApplicationSet web`, `Application shop` or a path. */
  readonly name: string;
  readonly reason: string;
  readonly hint?: string | undefined;
  readonly file?: string;
  readonly line?: number;
  /** Argo CD would refuse it too. Otherwise it only cannot be done offline. */
  readonly broken: boolean;
}

export interface ApplicationList {
  readonly applications: ListedApplication[];
  readonly skipped: ListedSkip[];
}

/** Renders each Application, and gives an entry for those that could not be. */
export async function unrendered(workspace: Workspace, applications: readonly Application[]): Promise<Skipped[]> {
  const skipped: Skipped[] = [];
  for (const app of applications) {
    const rendered = await workspace.render(app);
    if (rendered.status === 'rendered') continue;
    const { error, status } = rendered;
    skipped.push({ subject: `Application ${app.id}`, definition: app.doc, error, broken: status === 'failed' });
  }
  return skipped;
}

export async function describeApplications(workspace: Workspace, found: FoundApplications): Promise<ApplicationList> {
  const applications: ListedApplication[] = [];
  for (const app of found.applications) applications.push(describeApplication(app, await workspace.render(app)));
  const skipped = [...found.skipped, ...(await unrendered(workspace, found.applications))];
  return { applications, skipped: skipped.map(describeSkipped) };
}

export function describeSkipped({ subject, error, broken }: Skipped): ListedSkip {
  return { name: subject, reason: error.reason, hint: error.hint, ...locate(error.place), broken };
}

export function describeApplication(app: Application, rendered?: Rendered): ListedApplication {
  const read = rendered?.status === 'rendered' ? rendered.sources : [];
  const destination = (key: string): string => shownText(nodeAt(app.doc, 'spec', 'destination', key));
  return {
    name: app.name,
    namespace: app.namespace,
    project: specText(app, 'project') || 'default',
    destination: {
      server: showUrl(destination('server')),
      name: destination('name'),
      namespace: destination('namespace'),
    },
    sources: app.sources.map((source) => {
      const text = (key: string): string => shownText(nodeAt(source, key));
      return {
        repoURL: showUrl(text('repoURL')),
        path: text('path'),
        chart: text('chart'),
        targetRevision: text('targetRevision'),
      };
    }),
    ...locate(app.place),
    applicationSet: app.set,
    parent: app.parent?.id,
    inputs: inputFiles(read),
    manifestGeneratePaths: manifestGeneratePaths(read),
  };
}
