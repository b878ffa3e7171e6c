import type { Node, Scalar } from '../../yaml/tree.js';

export interface OptionDefinition {
  readonly type: 'text' | 'switch' | 'array' | 'map';
  readonly title: string;
  readonly help: string;
}

/** The options of an Application's `spec.source.kustomize`, which are plugin parameters under the same names. */
export const KUSTOMIZE_OPTIONS = {
  namePrefix: { type: 'text', title: 'Name prefix', help: "Replaces the kustomization's namePrefix." },
  nameSuffix: { type: 'text', title: 'Name suffix', help: "Replaces the kustomization's nameSuffix." },
  namespace: { type: 'text', title: 'Namespace', help: "Replaces the kustomization's namespace." },
  images: {
    type: 'array',
    title: 'Images',
    help: 'Each is [old=]name[:tag][@digest] and replaces the entry of that name. * keeps a part. $ARGOCD_APP_ and $ARGOCD_ENV_ variables are expanded.',
  },
  replicas: { type: 'map', title: 'Replicas', help: "A workload's name, and its count." },
  commonLabels: {
    type: 'map',
    title: 'Common labels',
    help: 'Added to every object and selector. $ARGOCD_APP_ and $ARGOCD_ENV_ variables are expanded.',
  },
  forceCommonLabels: {
    type: 'switch',
    title: 'Force common labels',
    help: 'Let commonLabels overwrite a label that the kustomization sets.',
  },
  labelWithoutSelector: {
    type: 'switch',
    title: 'Labels without selectors',
    help: 'Keep commonLabels out of selectors and templates.',
  },
  labelIncludeTemplates: {
    type: 'switch',
    title: 'Labels in templates',
    help: 'With labelWithoutSelector, still add commonLabels to templates.',
  },
  commonAnnotations: { type: 'map', title: 'Common annotations', help: 'Added to every object.' },
  forceCommonAnnotations: {
    type: 'switch',
    title: 'Force common annotations',
    help: 'Let commonAnnotations overwrite an annotation that the kustomization sets.',
  },
  commonAnnotationsEnvsubst: {
    type: 'switch',
    title: 'Variables in annotations',
    help: 'Expand $ARGOCD_APP_ and $ARGOCD_ENV_ variables in commonAnnotations.',
  },
  patches: {
    type: 'array',
    title: 'Patches',
    help: "Applied after the kustomization's own. Each is an entry of patches, in YAML or JSON.",
  },
  components: { type: 'array', title: 'Components', help: "Added after the kustomization's own. Globs work." },
  ignoreMissingComponents: {
    type: 'switch',
    title: 'Ignore missing components',
    help: 'Skip components that are not a path in the repository.',
  },
  kubeVersion: {
    type: 'text',
    title: 'Kubernetes version',
    help: "The Kubernetes version for Helm charts that name none, in place of the cluster's.",
  },
  apiVersions: {
    type: 'array',
    title: 'API versions',
    help: "The API versions for Helm charts that name none, in place of the cluster's.",
  },
} as const satisfies Readonly<Record<string, OptionDefinition>>;

export type OptionName = keyof typeof KUSTOMIZE_OPTIONS;

/** Values are nodes, so that a message or `explain` can say where each was written. */
interface ValueOfType {
  text: Scalar;
  switch: boolean;
  array: readonly Scalar[];
  map: ReadonlyMap<string, Scalar>;
}

/** An option that is empty is absent, as in Argo CD. */
export type KustomizeOptions = {
  readonly [Name in Exclude<OptionName, 'patches'>]?: ValueOfType[(typeof KUSTOMIZE_OPTIONS)[Name]['type']];
} & { readonly patches?: readonly Node[] };

export type OptionValue = KustomizeOptions[OptionName];
