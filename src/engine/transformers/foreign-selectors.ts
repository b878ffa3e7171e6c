/** Labels with `includeSelectors` go into every selector, though some point at pods that the kustomization does not have. */

import { addTo } from '../../collections/groups.js';
import type { Place } from '../../diagnostics/place.js';
import type { FieldSpec } from '../../kubernetes/fields/field-spec.js';
import { fitsGvk, showIdentity } from '../../kubernetes/identity.js';
import { pairValue } from '../../resource/metadata.js';
import type { Resource } from '../../resource/resource.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { itemsOf, type MapNode, type Node, nodeAt, scalarsIn, textOf } from '../../yaml/tree.js';
import type { Scope } from '../scope/scope.js';

const REPAIR = 'foreign-selectors';
const POD_TEMPLATES = [
  ['spec', 'template'],
  ['spec', 'jobTemplate', 'spec', 'template'],
];
/** These selectors are about a pod's neighbours, which are often another app's. */
const OF_PEERS = /^spec\/(ingress|egress)\/|\/affinity\//;

/** The labels of an object's pods, if the specs reach them. */
function podLabelsOf({ id, doc }: Resource, specs: readonly FieldSpec[]): Node | undefined {
  const isReached = (spec: FieldSpec): boolean => spec.path.endsWith('template/metadata/labels') && fitsGvk(id, spec);
  const pod = id.kind === 'Pod' ? doc : POD_TEMPLATES.map((path) => nodeAt(doc, ...path)).find(Boolean);
  if (!pod || !(id.kind === 'Pod' || specs.some(isReached))) return undefined;
  return nodeAt(pod, 'metadata', 'labels') ?? pod;
}

/** The selectors of a NetworkPolicy's peers in other namespaces. */
function ofOtherNamespaces({ doc }: Resource): (Node | undefined)[] {
  const rules = ['ingress', 'egress'].flatMap((side) => itemsOf(nodeAt(doc, 'spec', side)));
  return rules
    .flatMap((rule) => [...itemsOf(nodeAt(rule, 'from')), ...itemsOf(nodeAt(rule, 'to'))])
    .filter((peer) => scalarsIn(nodeAt(peer, 'namespaceSelector')).length > 0)
    .map((peer) => nodeAt(peer, 'podSelector', 'matchLabels'));
}

/** What one step that adds labels knows of the pods as they were before it. */
export class OwnPods {
  readonly #pods: readonly Node[];
  #byLabel: Map<string, Node[]> | undefined;
  #withEndpoints: Set<string> | undefined;

  constructor(
    private readonly scope: Scope,
    private readonly set: ResourceSet,
    private readonly labels: MapNode,
    specs: readonly FieldSpec[],
    private readonly place: Place,
  ) {
    this.#pods = Array.from(set, (one) => podLabelsOf(one, specs)).filter((labels) => labels !== undefined);
  }

  /** Whether the labels go into the field that a spec names. Without the repair they always do. */
  accepts(resource: Resource, spec: FieldSpec, selector: Node | undefined): boolean {
    const isService = spec.kind === 'Service' && spec.path === 'spec/selector';
    // A workload's own selector must go on fitting its template.
    const isOwn = spec.path.endsWith('spec/selector/matchLabels') && spec.kind !== 'PodDisruptionBudget';
    if (!isService && (isOwn || !spec.path.endsWith('/matchLabels'))) return true;
    if (selector?.kind !== 'map' || selector.keys.length === 0) {
      if (!isService || !this.#needsNoSelector(resource)) return true;
      return this.#fault(`${showIdentity(resource.id)} gets a selector, though it does not point at pods`);
    }
    const overwrites = this.labels
      .entries()
      .some(([key, value]) => selector.get(key) && textOf(selector.get(key)) !== textOf(value));
    // A Service and its pods often come from two kustomizations that add the same labels.
    if (!this.scope.repairs(REPAIR) && !(OF_PEERS.test(spec.path) || (overwrites && this.#pods.length > 0)))
      return true;
    if (this.#fitsOwnPod(selector) && !ofOtherNamespaces(resource).includes(selector)) return true;
    return this.#fault(`the labels also change a selector of ${showIdentity(resource.id)} that points at other pods`);
  }

  #fault(what: string): boolean {
    if (this.scope.repairs(REPAIR)) return false;
    this.scope.build.warn({ code: 'fault', message: `${what}, as in kustomize`, place: this.place, repair: REPAIR });
    return true;
  }

  /** A label that the step is about to give to every pod tells none apart. */
  #fitsOwnPod(selector: MapNode): boolean {
    const wanted = selector.entries().filter(([key, value]) => textOf(this.labels.get(key)) !== textOf(value));
    const [first] = wanted;
    if (!first) return true;
    const candidates = this.#labelIndex().get(`${first[0]}=${textOf(first[1])}`) ?? [];
    return candidates.some((pod) => wanted.every(([key, value]) => textOf(nodeAt(pod, key)) === textOf(value)));
  }

  #labelIndex(): Map<string, Node[]> {
    if (this.#byLabel) return this.#byLabel;
    const index = new Map<string, Node[]>();
    for (const pod of this.#pods) {
      for (const [key, value] of pod.kind === 'map' ? pod.entries() : []) addTo(index, `${key}=${textOf(value)}`, pod);
    }
    this.#byLabel = index;
    return index;
  }

  #needsNoSelector({ id, originalId, doc }: Resource): boolean {
    this.#withEndpoints ??= new Set([
      ...Array.from(this.set.candidates('kind', 'Endpoints'), (one) => one.id.name),
      ...Array.from(
        this.set.candidates('kind', 'EndpointSlice'),
        (one) => pairValue(one.doc, 'labels', 'kubernetes.io/service-name') ?? '',
      ),
    ]);
    const hasEndpoints = this.#withEndpoints.has(id.name) || this.#withEndpoints.has(originalId.name);
    // Kubernetes ignores the selector of an ExternalName, so that one is worth no warning.
    return hasEndpoints || (textOf(nodeAt(doc, 'spec', 'type')) === 'ExternalName' && this.scope.repairs(REPAIR));
  }
}
