import { selectApplications } from '../../applications/select.js';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import type { BuildResult } from '../../engine/interfaces/request.js';
import { listed, objectsNamed } from '../../report/explain/select.js';
import type { ApplicationFlags } from '../apps/flags.js';
import { withWorkspace } from '../apps/select.js';
import type { Settings } from '../options/settings.js';
import { withSignals } from '../session/host.js';

type Render = Omit<BuildResult, 'settings'>;

/** The traced render of the Application that the flags choose. Of several, it is the one that has the object. */
export function renderHolder(object: string, flags: ApplicationFlags, settings: Settings): Promise<Render> {
  return withSignals(settings, (options) =>
    withWorkspace(flags, settings, options, async (workspace, paths) => {
      const { applications } = await selectApplications(workspace, paths, flags);
      const holders = new Map<string, Render>();
      const unrendered: string[] = [];
      for (const app of applications) {
        const rendered = await workspace.render(app, { trace: true });
        if (rendered.status !== 'rendered') {
          if (applications.length === 1) throw rendered.error;
          unrendered.push(app.id);
        } else if (applications.length === 1 || has(rendered, object)) holders.set(app.id, rendered);
      }
      const [only, ...others] = holders.values();
      if (only && !others.length) return only;
      if (only)
        throw new KustardError(
          `several Applications have ${object}`,
          NOWHERE,
          `Name one with --app: ${listed([...holders.keys()])}`,
        );
      const hint = unrendered.length ? `These could not be rendered: ${listed(unrendered)}` : undefined;
      throw new KustardError(`no Application has ${object}`, NOWHERE, hint);
    }),
  );
}

function has({ objects, removed = [] }: Render, object: string): boolean {
  return objectsNamed([...objects, ...removed], object).length > 0;
}
