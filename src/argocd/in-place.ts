/** What differs when Argo CD takes kustard for kustomize. It has edited the kustomization itself by then. */
import { KustardError } from '../diagnostics/error.js';
import { field } from '../engine/kustomization/field-names.js';
import { itemsOf, type MapNode, scalarsIn } from '../yaml/tree.js';

const TEXT_FIELDS = [
  'images',
  'imageTags',
  'commonLabels',
  'commonAnnotations',
  'namePrefix',
  'nameSuffix',
  'namespace',
];

/**
 * To add an Application's patches, Argo CD rewrites the file through JSON, with its keys sorted. That turns
 * `newTag: 1.10` into `1.1`, which kustomize refuses as a number and kustard would deploy.
 */
export function refuseRewrittenNumbers(kustomization: MapNode): MapNode {
  const { keys } = kustomization;
  if (!field(kustomization, 'patches') || keys.join() !== keys.toSorted().join()) return kustomization;
  const texts = [
    ...TEXT_FIELDS.map((name) => field(kustomization, name)),
    ...itemsOf(field(kustomization, 'labels')).map((entry) => field(entry, 'pairs')),
    ...itemsOf(field(kustomization, 'helmCharts')).map((entry) => field(entry, 'version')),
  ];
  const number = texts.flatMap(scalarsIn).find(({ type }) => type === 'int' || type === 'float');
  if (!number) return kustomization;
  const reason =
    "this text is written as a number, which Argo CD may have changed when it added the Application's patches";
  throw new KustardError(reason, number, 'Put it in quotes.');
}
