/**
 * kustomize's faults, once. The setting `repair`, the warnings, the attributions of `diff` and the manual's page all
 * come from here. Live objects depend on most of these faults, so a repair keeps its name and its meaning for good.
 */

export interface RepairDefinition {
  /** What kustomize does. */
  readonly fault: string;
  /** What the repair does. */
  readonly effect: string;
  /**
   * - `always`: kustomize refuses the input, so no object depends on the fault.
   * - `by default`: kustomize prints what an API server refuses. `compat` turns the repair off.
   * - `when named`: the setting `repair` must name it, or be `all`.
   */
  readonly on: 'always' | 'by default' | 'when named';
}

export const REPAIRS = {
  'list-order': {
    on: 'when named',
    fault: 'A merge patch moves the items that it names to the front, which reorders init containers and variables.',
    effect: 'Items keep their order, as with `kubectl patch`, and a variable stays after those that it refers to.',
  },
  'chart-namespace': {
    on: 'when named',
    fault: 'Since 5.8.0, `namespace` does not reach the objects of a Helm chart.',
    effect:
      'An object that a chart prints without a namespace gets that of the kustomization, or that of its chart if both name one.',
  },
  'exact-filters': {
    on: 'when named',
    fault: "A replacement's filter `[name=HOST]` is a pattern, so it also overwrites `CACHE_HOST`.",
    effect:
      'A filter takes only the items that equal it. Where none does, it is still a pattern, except that a plain word with `create` or below a `*` takes none.',
  },
  'foreign-selectors': {
    on: 'when named',
    fault:
      'Labels also go into selectors that point at other pods, and give a selector to a Service with its own Endpoints.',
    effect: 'A selector that fits no pod of the kustomization stays as it is, and such a Service gets none.',
  },
  'reference-kinds': {
    on: 'when named',
    fault:
      "A name in an RBAC rule's `resourceNames`, a subject or an autoscaler's target follows a renamed object of another kind, and a rule follows only ConfigMaps, Secrets and PersistentVolumes.",
    effect: 'Each follows the kind of object that it names, and no other.',
  },
  'reference-fields': {
    on: 'when named',
    fault:
      "Some references of Kubernetes' own kinds, such as a CSI volume's Secret or `ingressClassName`, keep the old name of a renamed object.",
    effect: 'They follow the object.',
  },
  'reference-branches': {
    on: 'when named',
    fault:
      "When a base is included twice and one copy is renamed, the other copy's references can go to the renamed objects.",
    effect: 'A reference stays with the object of its own branch.',
  },
  'cluster-scopes': {
    on: 'when named',
    fault: 'Cluster-wide kinds that came after Kubernetes 1.21, such as ValidatingAdmissionPolicy, get a namespace.',
    effect: 'They get none.',
  },
  'merge-keys': {
    on: 'when named',
    fault: "A patch replaces lists that came after Kubernetes 1.21, such as a pod's `resourceClaims`.",
    effect: 'They merge by their keys, as with `kubectl patch`.',
  },
  'image-fields': {
    on: 'when named',
    fault: '`images` misses the image volumes of a CronJob or a PodTemplate, and ephemeral containers.',
    effect: 'It reaches them.',
  },
  'shared-labels': {
    on: 'when named',
    fault:
      'A label that one step put into labels and selectors changes in all of them when a later step writes to one.',
    effect: 'A write changes only the field that it names.',
  },
  'port-protocol': {
    on: 'when named',
    fault: "A patch's port is ignored, or not deleted, when only one of it and the object's port says `protocol: TCP`.",
    effect: 'A port without a protocol is the TCP port.',
  },
  'repeated-items': {
    on: 'when named',
    fault: 'Any merge patch leaves only the last of two items with one key, such as two names for one port.',
    effect: 'Both items stay, and a patch for that key changes both.',
  },
  'patch-replace': {
    on: 'when named',
    fault: '`$patch: replace` is ignored on one item of a list, and at the top of a patch.',
    effect: 'The item or the object is replaced.',
  },
  'patch-delete': {
    on: 'when named',
    fault: '`$patch: delete` in a list without merge keys drops all the other items, and is printed.',
    effect: 'The items that it describes are deleted, and the others stay.',
  },
  'null-labels': {
    on: 'when named',
    fault: 'In a merge patch with a `target`, or in `patchesStrategicMerge`, a null label or annotation becomes text.',
    effect: 'The null deletes the label or the annotation.',
  },
  'empty-keys': {
    on: 'when named',
    fault:
      "A merge patch drops every key without a value from the object, though in Helm's values it removes a default.",
    effect: 'Such a key stays, as one that says `null` does.',
  },
  'folded-text': {
    on: 'when named',
    fault: 'A `>` block gains a line break before a line that is indented further.',
    effect: 'The text is what YAML says it is.',
  },
  'image-tags': {
    on: 'when named',
    fault:
      '`images` passes over an image whose old tag has a character such as `+` or `$`, or a digest other than sha256.',
    effect: 'An image is found by its name, whatever its tag or digest.',
  },
  'reject-both': {
    on: 'when named',
    fault: 'A `reject` entry with both a kind or name and a selector rejects the objects that fit either.',
    effect: 'It rejects only the objects that fit both.',
  },
  'embedded-text': {
    on: 'when named',
    fault:
      'A replacement into embedded JSON or YAML ignores `delimiter`, and changes nothing below a `*` or a pattern.',
    effect: 'Both work as they do outside embedded text.',
  },
  'merged-type': {
    on: 'when named',
    fault: 'A generator with `behavior: merge` resets `type` and `immutable` unless it repeats them.',
    effect: 'They stay unless the generator sets them.',
  },
  'replaced-annotations': {
    on: 'when named',
    fault: "A step that replaces all of an object's annotations also takes away its hash and its earlier names.",
    effect: 'The object keeps its hash, and references still find it.',
  },
  'field-types': {
    on: 'by default',
    fault:
      'A patch, replacement or var gives a value the type of the old one or of its looks, such as `maxSurge: "2"`.',
    effect: 'The value gets the type that Kubernetes takes in that field.',
  },
  'kubectl-directives': {
    on: 'by default',
    fault: '`$retainKeys`, `$setElementOrder` and `$deleteFromPrimitiveList` in a patch are printed as fields.',
    effect: 'They work as with `kubectl patch`.',
  },
  'late-merge': {
    on: 'always',
    fault: 'A generator cannot merge into an object from a chart or a component of the same kustomization.',
    effect: 'The generator waits until the charts and the components have run.',
  },
  'ambiguous-references': {
    on: 'always',
    fault: 'When one base is included twice, a reference that fits both copies of an object fails the build.',
    effect: 'It means the copy of its own branch.',
  },
  'chart-repeats': {
    on: 'always',
    fault: "A key that is repeated in a chart's output or in its values fails the build.",
    effect: 'The last value counts, as with `helm install`.',
  },
} as const satisfies Readonly<Record<string, RepairDefinition>>;

export type Repair = keyof typeof REPAIRS;

/** Whether a repair is on under some kustomization's settings. */
export function isRepaired(
  settings: { readonly compat: boolean; readonly repair: readonly string[] },
  name: Repair,
): boolean {
  const { on }: RepairDefinition = REPAIRS[name];
  if (on === 'always' || (on === 'by default' && !settings.compat)) return true;
  return settings.repair.includes(name) || settings.repair.includes('all');
}
