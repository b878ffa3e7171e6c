/** What differs when Argo CD takes kustard for kustomize. It has edited the kustomization itself by then. */
import { KustardError } from '../diagnostics/error.js';
import { refusePostponedImages } from '../edit/rules/images.js';
import { build } from '../engine/build.js';
import type { BuildRequest, BuildResult } from '../engine/interfaces/request.js';
import { field } from '../engine/kustomization/field-names.js';
import { itemsOf, type MapNode, scalarsIn } from '../yaml/tree.js';
import { validateIfAsked } from './validate.js';
import { type Environment, substitutionVariables, withStandIns } from './variables.js';

const TEXT_FIELDS = [
  'images',
  'imageTags',
  'commonLabels',
  'commonAnnotations',
  'namePrefix',
  'nameSuffix',
  'namespace',
];

export async function buildInPlace(request: BuildRequest, env: Environment): Promise<BuildResult> {
  if (isForDetailsPage(env)) {
    const [variables, settings] = [substitutionVariables(withStandIns(env)), { ...request.settings, strict: false }];
    return build({ ...request, variables, settings, encryptedFiles: 'placeholders' });
  }
  const edit = (kustomization: MapNode): MapNode => {
    refuseRewrittenNumbers(kustomization);
    refusePostponedImages(kustomization);
    return kustomization;
  };
  const result = await build({ ...request, edit });
  await validateIfAsked(result, request.operator?.['helm-kube-version']);
  return result;
}

/** Argo CD also builds to list an app's images on its page. A render, in every version, names the destination. */
function isForDetailsPage(env: Environment): boolean {
  return env.has('ARGOCD_APP_SOURCE_PATH') && !env.has('ARGOCD_APP_NAMESPACE') && !env.has('ARGOCD_APP_PROJECT_NAME');
}

/**
 * To add an Application's patches, Argo CD rewrites the file through JSON, with its keys sorted. That turns
 * `newTag: 1.10` into `1.1`, which kustomize refuses as a number and kustard would deploy.
 */
function refuseRewrittenNumbers(kustomization: MapNode): void {
  // The edit that adds components comes after that.
  const keys = kustomization.keys.filter((key) => key !== 'components');
  if (!field(kustomization, 'patches') || keys.join() !== keys.toSorted().join()) return;
  const texts = [
    ...TEXT_FIELDS.map((name) => field(kustomization, name)),
    ...itemsOf(field(kustomization, 'labels')).map((entry) => field(entry, 'pairs')),
    ...itemsOf(field(kustomization, 'helmCharts')).map((entry) => field(entry, 'version')),
  ];
  const number = texts.flatMap(scalarsIn).find(({ type }) => type === 'int' || type === 'float');
  if (!number) return;
  const reason =
    "this text is written as a number, which Argo CD may have changed when it added the Application's patches";
  throw new KustardError(reason, number, 'Put it in quotes.');
}
