import type { Warning } from '../../diagnostics/warning.js';
import type { BuiltObject } from '../../engine/interfaces/request.js';
import { CLUSTER } from '../../kubernetes/identity.js';
import { Catalog } from '../../kubernetes/merging/catalog.js';
import { metadataText } from '../../resource/metadata.js';
import { identityOf } from '../../resource/resource.js';
import type { Output } from './source.js';

/** Of the objects that are one in the cluster, Argo CD applies the last. That is how a later source overrides another. */
export function withoutRepeats(outputs: readonly Output[], destination: string): Output {
  const catalog = new Catalog();
  const last = new Map<unknown, BuiltObject>();
  const repeats: Warning[] = [];
  for (const object of outputs.flatMap(({ objects }) => objects)) {
    const { group, kind, effectiveNamespace } = identityOf(object.doc, catalog);
    const name = metadataText(object.doc, 'name');
    const namespace = effectiveNamespace === CLUSTER ? '' : metadataText(object.doc, 'namespace') || destination;
    const key = name ? JSON.stringify([group, kind, namespace, name]) : object;
    const earlier = last.get(key);
    const message = `this ${kind} appears again later in the Application, and Argo CD applies only the last`;
    if (earlier) repeats.push({ code: 'skipped', message, place: earlier.doc });
    last.set(key, object);
  }
  return {
    objects: [...last.values()],
    warnings: [...outputs.flatMap(({ warnings }) => warnings), ...repeats],
    removed: outputs.flatMap(({ removed = [] }) => removed),
  };
}
