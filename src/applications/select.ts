import { KustardError } from '../diagnostics/error.js';
import { chooseApplications, type FoundApplications, findApplications, requireApplications } from './find.js';
import type { Workspace } from './workspace.js';

export interface Selection {
  /** Only the Applications with these names, in which `*` stands for any text. */
  readonly app?: readonly string[] | undefined;
  readonly children?: boolean | undefined;
}

/** The Applications that a person asks for. A path or a name that finds nothing is an error. */
export async function selectApplications(
  workspace: Workspace,
  paths: readonly string[],
  { app: names = [], children }: Selection,
): Promise<FoundApplications> {
  const { files } = workspace;
  const missing = paths.find((path) => !('path' in files.find(path)));
  if (missing) throw new KustardError(`${files.show(missing)} does not exist`);
  // Following apps of apps renders them all, which is needless when the wanted ones are at the top.
  const areExact = names.length > 0 && !names.some((name) => /[*?[]/.test(name));
  let found = await findApplications(workspace, paths, { children: children !== false && !areExact });
  const lacks = (name: string): boolean => chooseApplications(found.applications, [name]).length === 0;
  if (areExact && children !== false && names.some(lacks)) found = await findApplications(workspace, paths);
  const broken = found.skipped.find(({ broken }) => broken);
  if (broken && (found.applications.length === 0 || names.some(lacks))) throw broken.error;
  requireApplications(found, names);
  // Of what was skipped, only another definition of a wanted name then matters.
  const skipped = found.skipped.filter(({ namesake }) => !areExact || (namesake && names.includes(namesake.name)));
  return { applications: chooseApplications(found.applications, names), skipped };
}
