export type Severity = 'error' | 'warning';

/** What an API server refuses. */
const ERRORS = {
  'unknown-api': 'The cluster has no such kind in this API version.',
  'removed-api': 'Kubernetes has removed this API version.',
  'unknown-field': 'The kind has no such field.',
  type: 'A value has the wrong type.',
  required: 'A field that must be given is missing or empty.',
  enum: 'A value is not among those that the field takes.',
  quantity: 'A value is not a quantity such as 250m or 64Mi.',
  format: 'Text does not have the form that the field takes.',
  range: 'A number, a length or a count is too small or too large.',
  conflict: 'Fields are set that cannot be used together.',
  duplicate: 'A list repeats a name or a key that must be unique.',
  name: 'A name has characters or a length that Kubernetes does not allow.',
  label: 'The key or value of a label, or the key of an annotation, is not valid.',
  'data-key': 'A key of a ConfigMap or Secret is not valid.',
  port: 'The number or name of a port is not valid.',
  schedule: "A CronJob's schedule or time zone is not valid.",
  selector: "A workload's selector does not match its own pods.",
  'volume-mount': 'A container mounts a volume that the pod does not have.',
  resources: "A container's requests and limits do not fit together.",
  'restart-policy': 'The kind of workload does not allow this restart policy.',
  size: 'An object, its data or its annotations are too large.',
  'crd-schema': "A CustomResourceDefinition's schema is not one that Kubernetes can use.",
  cel: 'A custom resource breaks a validation rule of its CustomResourceDefinition.',
  build: 'The kustomization or Application cannot be built.',
};

/** What it accepts, and the author hardly meant. */
const WARNINGS = {
  'near-name': 'A reference nearly names an object of the build.',
  'old-name': 'A reference has the name that an object of the build had before it was renamed.',
  'missing-key': 'A ConfigMap or Secret of the build lacks the key that is asked for.',
  'service-selector': "A Service's selector matches no workload of the build, but nearly matches one.",
  'missing-port': 'A Service, an Ingress or a probe names a port that does not exist.',
  'deprecated-api': 'The API version is deprecated.',
  'newer-field': 'A field is unknown, and the cluster is newer than the schemas that kustard has.',
  'shared-object': 'Two Applications own one object.',
  'generate-paths': "An Application's manifest-generate-paths annotation misses one of its inputs.",
  'unknown-rule': 'An annotation silences a rule that does not exist.',
};

export const RULES = { ...ERRORS, ...WARNINGS };
export type RuleName = keyof typeof RULES;

export function severityOf(rule: RuleName): Severity {
  return rule in ERRORS ? 'error' : 'warning';
}
