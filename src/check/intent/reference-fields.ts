/** The fields that name other objects. They are known by their keys, so that custom resources are covered too. */
import type { Node } from '../../yaml/tree.js';
import { Field } from '../values/field.js';

export interface Reference {
  readonly kind: string;
  readonly name: Field;
  /** Set where the reference says in which namespace to look. */
  readonly namespace: string;
  /** The keys of a ConfigMap or Secret that it must have. */
  readonly keys: readonly Field[];
  /** The name or number of a Service's port. */
  readonly port?: Field | undefined;
}

type Reader = (field: Field) => Reference[];

function named(kind: string): Reader {
  return (name) => [{ kind, name, namespace: '', keys: [] }];
}

/** A map with a `name`, or a list of them. Its own `kind` wins over the usual one. */
function pointer(usualKind = ''): Reader {
  const read = (map: Field): Reference => {
    const keys = [map.get('key'), ...map.get('items').items.map((item) => item.get('key'))];
    const port = map.get('port');
    return {
      kind: map.get('kind').text || usualKind,
      name: map.get(map.get('secretName').exists ? 'secretName' : 'name'),
      namespace: map.get('namespace').text,
      keys: map.get('optional').boolean ? [] : keys.filter(({ text }) => text),
      port: port.entries.find(({ isSet }) => isSet) ?? port,
    };
  };
  return (field) => (field.node?.kind === 'list' ? field.items : [field]).map(read);
}

/** A volume's `secret` is read as a whole. */
const secretName: Reader = (name) => (name.parent?.key === 'secret' ? [] : named('Secret')(name));

const READERS = new Map<string, Reader>(
  Object.entries({
    configMap: pointer('ConfigMap'),
    configMapRef: pointer('ConfigMap'),
    configMapKeyRef: pointer('ConfigMap'),
    secret: pointer('Secret'),
    secretRef: pointer('Secret'),
    secretKeyRef: pointer('Secret'),
    imagePullSecrets: pointer('Secret'),
    certificateRefs: pointer('Secret'),
    secretName,
    service: pointer('Service'),
    backendRefs: pointer('Service'),
    serviceName: named('Service'),
    serviceAccountName: named('ServiceAccount'),
    claimName: named('PersistentVolumeClaim'),
    volumeName: named('PersistentVolume'),
    storageClassName: named('StorageClass'),
    priorityClassName: named('PriorityClass'),
    ingressClassName: named('IngressClass'),
    issuerRef: pointer('Issuer'),
    parentRefs: pointer('Gateway'),
    scaleTargetRef: pointer('Deployment'),
    roleRef: pointer(),
    subjects: pointer(),
    targetRef: pointer(),
    workloadRef: pointer(),
  }),
);

const HOLD_NO_REFERENCES = new Set(['CustomResourceDefinition', 'ConfigMap', 'Secret']);

export function referencesIn(object: Field): Reference[] {
  const found: Reference[] = [];
  const enter = (field: Field, node: Node, key: string | number): void => {
    const read = typeof key === 'string' ? READERS.get(key) : undefined;
    if (key === 'metadata' || key === 'status' || (!read && node.kind === 'scalar')) return;
    const child = new Field(node, field.subject, field, key);
    if (read)
      for (const reference of read(child)) if (reference.name.text && !reference.name.isSecret) found.push(reference);
    visit(child);
  };
  const visit = (field: Field): void => {
    const { node } = field;
    if (!node || node.kind === 'scalar') return;
    const children = node.kind === 'map' ? node.values : node.items;
    for (let index = 0; index < children.length; index++) {
      enter(field, children[index] as Node, node.kind === 'map' ? (node.keys[index] as string) : index);
    }
  };
  if (!HOLD_NO_REFERENCES.has(object.get('kind').text)) visit(object);
  return found;
}
