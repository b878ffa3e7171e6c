import { KustardError } from '../yaml/error.js';
import { NOWHERE } from '../yaml/source.js';
import { accumulate, emptyAccumulation } from './accumulate.js';
import { BuildContext } from './context.js';
import { addHashes } from './finish/hash.js';
import { resolveAllLinks } from './finish/links.js';
import { outputObjects, refuseMisfits } from './finish/output.js';
import { followReferences } from './finish/references.js';
import { resolveVars } from './finish/vars.js';
import { Folder, NOT_A_FOLDER } from './folder.js';
import { loadKustomization } from './kustomization/load.js';
import { learnCrds } from './learn-crds.js';
import type { BuildRequest, BuildResult } from './request.js';
import { Scope } from './scope.js';
import { settle, survey } from './survey.js';

/** Renders a kustomization. It gives all the objects, or throws a KustardError. */
export async function build(request: BuildRequest): Promise<BuildResult> {
  const scope = topScope(request);
  const included = survey(scope);
  await learnCrds(included);
  const { set, config, vars } = await accumulate(included, emptyAccumulation());
  refuseMisfits(scope.build, set);
  addHashes(set);
  followReferences(scope.build, set, config);
  resolveAllLinks(set);
  resolveVars(scope.build, set, vars, config);
  return { objects: outputObjects(scope, set), warnings: scope.build.warnings, settings: scope.settings };
}

/** Loads the kustomizations and fetches their remote bases, without building. */
export async function check(request: BuildRequest): Promise<void> {
  await settle(survey(topScope(request)));
}

function topScope(request: BuildRequest): Scope {
  const context = new BuildContext(request);
  const { files, path } = request;
  const found = files.find(path);
  if (found.kind !== 'folder') throw new KustardError(`${files.show(path)} ${NOT_A_FOLDER[found.kind]}`);
  const folder = new Folder(files, found.path, context.operator['load-restrictor'] === 'LoadRestrictionsRootOnly');
  const kustomization = loadKustomization(context, folder, NOWHERE, request.edit);
  const wantsOrigins = kustomization.fields.list('buildMetadata').length > 0;
  return new Scope(context, folder, kustomization, wantsOrigins ? {} : undefined);
}
