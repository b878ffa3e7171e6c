import { type Application, specText } from '../../applications/application.js';
import { chooseApplications, type FoundApplications, findApplications } from '../../applications/find.js';
import {
  GENERATE_PATHS,
  manifestGeneratePaths,
  type SourceInputs,
  uncoveredInputs,
} from '../../applications/inputs/generate-paths.js';
import type { Workspace } from '../../applications/workspace.js';
import { checkBuilds } from '../../check/check.js';
import { notBuilt, outOfReach } from '../../check/findings/failure.js';
import type { AppFindings, Finding } from '../../check/findings/finding.js';
import { silenced } from '../../check/findings/silence.js';
import { openObject } from '../../check/object.js';
import { type DeployedBuild, findSharedObjects } from '../../check/ownership.js';
import { KustardError } from '../../diagnostics/error.js';
import { selectApplications, withWorkspace } from '../apps/select.js';
import { showProgress } from '../terminal/progress.js';
import { atRevision, type CheckRun, type Sides } from './check-run.js';
import { type Told, tellOnce } from './tell.js';

const OWN_CLUSTER = 'https://kubernetes.default.svc';

function clusterOf(app: Application): string {
  const name = specText(app, 'destination', 'name');
  return specText(app, 'destination', 'server').replace(/\/$/, '') || (name === 'in-cluster' ? OWN_CLUSTER : name);
}

function missedInputs(app: Application, sources: readonly SourceInputs[]): readonly Finding[] {
  const annotation = openObject(app.doc, 0).get('metadata', 'annotations', GENERATE_PATHS);
  const [first, ...others] = uncoveredInputs(annotation.text, sources);
  if (first) {
    const message = `misses ${first}${others.length > 0 ? ` and ${others.length} more` : ''}, so Argo CD would not notice a change there`;
    annotation.report('generate-paths', message, `This covers every input: ${manifestGeneratePaths(sources)}`);
  }
  return silenced(annotation.subject.findings, app.doc);
}

async function checkAll(
  workspace: Workspace,
  { applications, skipped }: FoundApplications,
  run: CheckRun,
  told: Told[] = [],
): Promise<AppFindings[]> {
  const others = skipped.map(({ subject, error, broken }) => (broken ? notBuilt : outOfReach)(subject, error));
  const builds: (DeployedBuild & { readonly own: readonly Finding[] })[] = [];
  for (const app of applications) {
    const rendered = await workspace.render(app);
    if (rendered.status === 'rendered') {
      const destination = { cluster: clusterOf(app), namespace: specText(app, 'destination', 'namespace') };
      builds.push({ app: app.id, objects: rendered.objects, ...destination, own: missedInputs(app, rendered.sources) });
      told.push(...rendered.warnings);
    } else if (rendered.status === 'skipped') others.push(outOfReach(`Application ${app.id}`, rendered.error));
    else {
      others.push(notBuilt(app.id, rendered.error));
      told.push(rendered.error);
    }
  }
  showProgress('');
  const shared = findSharedObjects(builds);
  const checked = checkBuilds(builds, run.options).map((one, index) => ({
    ...one,
    findings: [...one.findings, ...(shared.get(one.app) ?? []), ...(builds[index]?.own ?? [])],
  }));
  return [...others, ...checked];
}

export function checkApplications(run: CheckRun): Promise<Sides> {
  const { flags } = run;
  return withWorkspace(flags, run.settings, run.session, async (workspace, paths, root) => {
    const told: Told[] = [];
    const selected = await selectApplications(workspace, paths, flags);
    if (selected.applications.length + selected.skipped.length === 0)
      throw new KustardError(`no Application is defined in ${flags.apps?.join(', ') ?? 'this folder'}`);
    const now = await checkAll(workspace, selected, run, told);
    const before = await atRevision(root, run, async ({ files, contents }) => {
      if (now.every(({ findings }) => findings.length === 0)) return [];
      const past = workspace.at(files, contents.changed);
      const found = await findApplications(past, paths, { children: flags.children });
      return checkAll(past, { ...found, applications: chooseApplications(found.applications, flags.app ?? []) }, run);
    });
    tellOnce(told);
    return { now, before };
  });
}
