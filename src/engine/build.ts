import { KustardError } from '../diagnostics/error.js';
import { NOWHERE } from '../diagnostics/place.js';
import { accumulate, emptyAccumulation } from './driver/accumulate.js';
import { allLoaded, loadIncludes } from './driver/includes.js';
import { restoreClusterWide } from './finish/cluster-wide.js';
import { addHashes } from './finish/hash.js';
import { resolveAllLinks } from './finish/links.js';
import { outputObjects, refuseMismatches, removedObjects } from './finish/output.js';
import { followReferences } from './finish/references.js';
import { resolveVars } from './finish/vars.js';
import type { BuildRequest, BuildResult } from './interfaces/request.js';
import { loadKustomization } from './kustomization/load.js';
import { BuildContext } from './load/context.js';
import { Folder, NOT_A_FOLDER } from './load/folder.js';
import { Scope } from './scope/scope.js';
import { warnOfCiphertext } from './sops/ciphertext.js';

/** Renders a kustomization. It gives all the objects, or throws a KustardError. */
export async function build(request: BuildRequest): Promise<BuildResult> {
  const scope = topScope(request);
  const included = loadIncludes(scope);
  const { set, config, vars } = await accumulate(included, emptyAccumulation());
  refuseMismatches(scope.build, set);
  addHashes(scope.build, set);
  followReferences(scope.build, set, config);
  resolveAllLinks(scope.build, set, config);
  resolveVars(scope.build, set, vars, config);
  restoreClusterWide(scope.build, set);
  const objects = outputObjects(scope, set);
  warnOfCiphertext(scope.build, scope.settings, objects);
  return {
    objects,
    removed: request.trace ? removedObjects(scope.build) : undefined,
    warnings: scope.build.warnings,
    settings: scope.settings,
  };
}

/** Loads the kustomizations and fetches their remote bases, without building. */
export async function check(request: BuildRequest): Promise<void> {
  await allLoaded(loadIncludes(topScope({ ...request, encryptedFiles: 'placeholders' })));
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
