import type { BuiltObject } from '../../engine/interfaces/request.js';
import { splitApiVersion } from '../../kubernetes/identity.js';
import { type MapNode, nodeAt, textOf } from '../../yaml/tree.js';

export interface ObjectName {
  readonly apiVersion: string;
  readonly group: string;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
}

export function objectName(doc: MapNode): ObjectName {
  const apiVersion = textOf(doc.get('apiVersion'));
  const metadata = (key: string): string => textOf(nodeAt(doc, 'metadata', key));
  return {
    apiVersion,
    group: splitApiVersion(apiVersion).group,
    kind: textOf(doc.get('kind')),
    namespace: metadata('namespace'),
    name: metadata('name') || metadata('generateName'),
  };
}

/** As `explain` takes it. */
export function showObject({ kind, namespace, name }: ObjectName): string {
  return [kind, namespace, name].filter(Boolean).join('/');
}

export type ObjectPair = readonly [before: BuiltObject | undefined, after: BuiltObject | undefined];

/** Pairs the objects of two builds by name. A generated object whose hash changed is still the same object. */
export function pairObjects(before: readonly BuiltObject[], after: readonly BuiltObject[]): ObjectPair[] {
  const unpaired = new Set(before);
  const partners = new Map<BuiltObject, BuiltObject>();
  for (const withHash of [true, false]) {
    const keyOf = ({ doc, nameWithoutHash }: BuiltObject): string => {
      const { group, kind, namespace, name } = objectName(doc);
      return JSON.stringify([group, kind, namespace, withHash ? name : (nameWithoutHash ?? name)]);
    };
    const waiting = new Map<string, BuiltObject[]>();
    for (const object of [...unpaired].reverse()) {
      const key = keyOf(object);
      if (!waiting.get(key)?.push(object)) waiting.set(key, [object]);
    }
    for (const object of after) {
      const partner = partners.has(object) ? undefined : waiting.get(keyOf(object))?.pop();
      if (!partner) continue;
      partners.set(object, partner);
      unpaired.delete(partner);
    }
  }
  return [
    ...after.map((object): ObjectPair => [partners.get(object), object]),
    ...[...unpaired].map((object): ObjectPair => [object, undefined]),
  ];
}
