/** The references that kustard knows beyond kustomize's. Each is followed if its setting is on, and else warned of. */

import { showIdentity } from '../../../kubernetes/identity.js';
import { isBuiltinGroup } from '../../../kubernetes/merging/scopes.js';
import { knownReferences } from '../../../kubernetes/references/find.js';
import type { Mention, Needs, Reference } from '../../../kubernetes/references/reference.js';
import { valueAt } from '../../../kubernetes/references/reference.js';
import type { Resource } from '../../../resource/resource.js';
import { isSecret } from '../../../resource/secrecy.js';
import { joinTexts, sliceText } from '../../../resource/text.js';
import { isRepaired } from '../../../settings/repairs.js';
import type { MapNode, Node, Scalar } from '../../../yaml/tree.js';
import type { NodePath } from '../../../yaml/walk.js';
import { ambiguity, identityPart, isAmbiguous, type Referrer } from './referrer.js';

export function followKnown(referrer: Referrer): void {
  const { resource, earlierNames, followed, draft, objects } = referrer;
  for (const reference of knownReferences(resource.doc)) {
    const { name, mayMean } = reference;
    if (name.scalar.links || !earlierNames.knows(name.text)) continue;
    const chosen = followed.get(valueAt(draft.doc, name.path) as Node);
    if (chosen?.everHad(mayMean)) continue;
    const found = objects.meantBy(reference, resource);
    // What `configurations` say of a custom resource is the author's own choice.
    if (chosen && reference.needs !== 'crd-aware') correctKind(referrer, reference, chosen, found[0]);
    else if (found[0]) follow(referrer, reference, found, chosen !== undefined);
  }
}

function isOn({ settings }: Resource, needs: Needs): boolean {
  return needs === 'crd-aware' ? settings['crd-aware'] : isRepaired(settings, needs);
}

/** A field of Kubernetes' own that names a custom resource, such as an autoscaler's target, is a matter of `crd-aware`. */
function needsFor({ needs }: Reference, { id }: Resource): Needs {
  return needs === 'reference-fields' && !isBuiltinGroup(id.group) ? 'crd-aware' : needs;
}

function follow(referrer: Referrer, reference: Reference, found: readonly Resource[], isConfigured: boolean): void {
  const { resource, objects } = referrer;
  const { name, namespace } = reference;
  const object = found[0] as Resource;
  const needs = needsFor(reference, object);
  if (isOn(resource, needs)) {
    if (!isAmbiguous(found, namespace !== undefined)) pointAt(referrer, reference, object);
    // A role's rule may well be about several objects of one name.
    else if (needs === 'crd-aware') throw ambiguity(resource, name.scalar, found);
    return;
  }
  const isMoved = namespace && object.id.namespace && object.id.namespace !== namespace.text;
  if (isConfigured || object.isLocal || (object.id.name === name.text && !isMoved)) return;
  if (objects.isPrinted(object, name.text, isMoved ? namespace.text : undefined)) return;
  const written = showIdentity({
    kind: object.id.kind,
    namespace: namespace?.text ?? '',
    name: name.text,
    isSecret: isSecret(name.scalar),
  });
  warn(referrer, name, needs, `still refers to ${written}, which is now ${showIdentity(object.id)}`);
}

/** kustomize has given the reference the name of an object of another kind than it says. */
function correctKind(referrer: Referrer, reference: Reference, chosen: Resource, meant: Resource | undefined): void {
  const { resource, draft } = referrer;
  const { name } = reference;
  const meansCustomResource = meant && !isBuiltinGroup(meant.id.group);
  if (isOn(resource, 'reference-kinds') || (meansCustomResource && isOn(resource, needsFor(reference, meant)))) {
    // kustomize may have written a namespace beside the name.
    const whole = name.path.at(-1) === 'name' ? name.path.slice(0, -1) : name.path;
    draft.doc = changeAt(draft.doc, whole, () => valueAt(resource.doc, whole) as Node) as MapNode;
    if (meant) pointAt(referrer, reference, meant);
  } else if (chosen.id.name !== (meant?.id.name ?? name.text)) {
    const message = `gets the name of ${showIdentity(chosen.id)} in a field that means another kind, as in kustomize`;
    warn(referrer, name, 'reference-kinds', message);
  }
}

function warn({ build, resource }: Referrer, { scalar }: Mention, needs: Needs, what: string): void {
  if (resource.isLocal) return;
  const advice =
    needs === 'crd-aware'
      ? { hint: 'To make it follow, annotate the kustomization with kustard/crd-aware: "true".' }
      : { repair: needs };
  build.warn({ code: 'fault', message: `${showIdentity(resource.id)} ${what}`, place: scalar, ...advice });
}

function pointAt({ draft }: Referrer, { name, namespace }: Reference, object: Resource): void {
  const parts = [{ ...name, value: identityPart(object, 'name') }];
  if (namespace && object.id.namespace) parts.push({ ...namespace, value: identityPart(object, 'namespace') });
  for (const { path, start, text, scalar, value } of parts.sort((a, b) => b.start - a.start)) {
    if (value.text === text) continue;
    const rewrite = (current: Scalar | undefined = scalar): Scalar =>
      text === scalar.text
        ? value
        : joinTexts([sliceText(current, 0, start), value, sliceText(current, start + text.length)], value);
    draft.doc = changeAt(draft.doc, path, (old) => draft.text(old, rewrite) as Node) as MapNode;
  }
}

/** The path must exist. */
function changeAt(node: Node, [step, ...rest]: NodePath, change: (old: Node) => Node): Node {
  if (step === undefined || node.kind === 'scalar') return change(node);
  const next = changeAt(valueAt(node, [step]) as Node, rest, change);
  return node.kind === 'map' ? node.set(step as string, next) : node.withItems(node.items.with(step as number, next));
}
