/** The fields of an Application. Argo CD decodes a set's template into them, which drops all others. */
import { asMap, asText } from '../../argocd/source/values.js';
import { KustardError } from '../../diagnostics/error.js';
import { isNull, type MapNode, type Node } from '../../yaml/tree.js';

type Shape = 'text' | 'bool' | 'int' | 'pairs' | 'any' | readonly [Shape] | { readonly [field: string]: Shape };

function all(shape: Shape, names: string): Record<string, Shape> {
  return Object.fromEntries(names.split(' ').map((name) => [name, shape]));
}

const NAMED = all('text', 'name value');
const JSONNET_VARIABLES: Shape = [{ ...NAMED, code: 'bool' }];

const SOURCE: Shape = {
  ...all('text', 'repoURL path targetRevision chart name ref tagPrefix'),
  directory: {
    ...all('text', 'include exclude'),
    ...all('bool', 'recurse disableExtensionFilter'),
    jsonnet: { extVars: JSONNET_VARIABLES, tlas: JSONNET_VARIABLES, libs: ['text'] },
  },
  helm: {
    ...all('text', 'releaseName namespace kubeVersion values version'),
    ...all('bool', 'ignoreMissingValueFiles passCredentials skipCrds skipSchemaValidation skipTests'),
    ...all(['text'], 'valueFiles apiVersions'),
    parameters: [{ ...NAMED, forceString: 'bool' }],
    fileParameters: [all('text', 'name path')],
    valuesObject: 'any',
  },
  kustomize: {
    ...all('text', 'namePrefix nameSuffix namespace kubeVersion version'),
    ...all('bool', 'forceCommonLabels forceCommonAnnotations commonAnnotationsEnvsubst ignoreMissingComponents'),
    ...all('bool', 'labelWithoutSelector labelIncludeTemplates'),
    ...all(['text'], 'images components apiVersions'),
    ...all('pairs', 'commonLabels commonAnnotations'),
    replicas: [{ name: 'text', count: 'any' }],
    patches: [
      {
        ...all('text', 'path patch'),
        options: 'any',
        target: all('text', 'group version kind name namespace labelSelector annotationSelector'),
      },
    ],
  },
  plugin: {
    name: 'text',
    env: [NAMED],
    parameters: [{ ...all('text', 'name string'), array: ['text'], map: 'pairs' }],
  },
};

const APPLICATION: Shape = {
  metadata: { ...all('text', 'name namespace'), ...all('pairs', 'labels annotations'), finalizers: ['text'] },
  spec: {
    project: 'text',
    source: SOURCE,
    sources: [SOURCE],
    sourceHydrator: {
      drySource: SOURCE,
      syncSource: all('text', 'repoURL path targetBranch'),
      hydrateTo: { targetBranch: 'text' },
    },
    destination: all('text', 'name namespace server'),
    syncPolicy: {
      automated: all('bool', 'enabled prune selfHeal allowEmpty'),
      syncOptions: ['text'],
      retry: { limit: 'int', refresh: 'bool', backoff: { ...all('text', 'duration maxDuration'), factor: 'int' } },
      managedNamespaceMetadata: all('pairs', 'labels annotations'),
    },
    ignoreDifferences: [
      {
        ...all('text', 'group kind name namespace'),
        ...all(['text'], 'jsonPointers jqPathExpressions managedFieldsManagers'),
      },
    ],
    info: [NAMED],
    revisionHistoryLimit: 'int',
  },
};

/** The `metadata` and `spec` that Argo CD keeps of a template. A value of the wrong type is refused. */
export function asApplication(template: MapNode): MapNode {
  return shaped(template, APPLICATION, 'the template') as MapNode;
}

function shaped(node: Node, shape: Shape, name: string): Node {
  if (shape === 'any') return node;
  if (shape === 'text') return asText(node, name);
  if (shape === 'pairs') return asMap(node, name).map(asText);
  if (typeof shape === 'string') {
    if (node.kind === 'scalar' && node.type === shape) return node;
    const hint = 'Only strings can hold a template. Set other fields with templatePatch.';
    throw new KustardError(`${name} must be ${shape === 'int' ? 'a whole number' : 'true or false'}`, node, hint);
  }
  if (Array.isArray(shape)) {
    if (node.kind !== 'list') throw new KustardError(`${name} must be a list`, node);
    return node.map((item) => shaped(item, shape[0], `an item of ${name}`));
  }
  const map = asMap(node, name);
  const known = map
    .entries()
    .reduce((rest, [key, value]) => (Object.hasOwn(shape, key) && !isNull(value) ? rest : rest.delete(key)), map);
  return known.map((value, key) => shaped(value, (shape as Record<string, Shape>)[key] as Shape, key));
}
