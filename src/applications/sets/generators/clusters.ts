import { mapAt, pairsAt, switchAt } from '../../../argocd/source/values.js';
import { remembered } from '../../../collections/groups.js';
import { KustardError } from '../../../diagnostics/error.js';
import { isSecretKind } from '../../../resource/secrecy.js';
import { type MapNode, nodeAt, textOf } from '../../../yaml/tree.js';
import { OutOfReach } from '../../application.js';
import { readText, readYaml, unpacked } from '../../read-yaml.js';
import { normalizeName } from '../../templates/functions/strings.js';
import { StringMap, type Value } from '../../templates/values.js';
import type { WorkspaceOptions } from '../../workspace.js';
import { readSelector, type SetContext, selects, withValues } from '../parameters.js';
import type { Parameters } from '../substitution.js';

/** All that is read of a cluster's Secret. Its credentials are not. */
interface Cluster {
  readonly name: string;
  readonly server: string;
  readonly project: string;
  /** Argo CD's own cluster has none, unless it has a Secret. */
  readonly metadata?: Readonly<Record<'labels' | 'annotations', ReadonlyMap<string, string>>>;
}

const SECRET_TYPE = 'argocd.argoproj.io/secret-type';
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const IN_CLUSTER: Cluster = { name: 'in-cluster', server: 'https://kubernetes.default.svc', project: '' };

const known = new WeakMap<WorkspaceOptions, readonly Cluster[]>();

export function clusterParameters(generator: MapNode, { workspace, substitution }: SetContext): Parameters[] {
  const selector = readSelector(mapAt(generator, 'selector'));
  const all = remembered(known, workspace, () => readClusters(workspace, generator));
  substitution.spend(all.length, generator);
  const chosen = all.filter(({ metadata }) => selects(selector, metadata?.labels ?? new Map()));
  if (selector.length === 0 && !chosen.some(({ server }) => server === IN_CLUSTER.server)) chosen.push(IN_CLUSTER);
  const each = chosen.map((cluster) =>
    withValues(parametersOf(cluster, substitution.goTemplate), generator, substitution),
  );
  return switchAt(generator, 'flatList') ? [new Map([['clusters', each]])] : each;
}

function parametersOf({ metadata, ...cluster }: Cluster, goTemplate: boolean): Parameters {
  const parameters = new Map<string, Value>(
    Object.entries({ ...cluster, nameNormalized: normalizeName(cluster.name) }),
  );
  const filled = Object.entries(metadata ?? {}).filter(([, pairs]) => pairs.size > 0);
  if (!goTemplate) {
    for (const [field, pairs] of filled)
      for (const [key, text] of pairs) parameters.set(`metadata.${field}.${key}`, text);
  } else if (metadata)
    parameters.set('metadata', new Map(filled.map(([field, pairs]) => [field, new StringMap(pairs)])));
  return parameters;
}

function readClusters({ clusters, files, operator }: WorkspaceOptions, generator: MapNode): Cluster[] {
  if (!clusters) {
    throw new OutOfReach('only Argo CD knows its clusters', generator, 'Give their Secrets with --clusters FILE.');
  }
  const source = { ...readText(clusters.files ?? files, clusters.path, operator), secret: true };
  const objects = unpacked(readYaml(source));
  const secrets = objects.filter(
    (doc) => isSecretKind(doc) && textOf(nodeAt(doc, 'metadata', 'labels', SECRET_TYPE)) === 'cluster',
  );
  if (objects.length > 0 && secrets.length === 0) {
    throw new KustardError(`no object here is a Secret with the label ${SECRET_TYPE}: cluster`, objects[0]);
  }
  return [...new Map(secrets.map(readCluster).map((cluster) => [cluster.name, cluster])).values()];
}

function readCluster(secret: MapNode): Cluster {
  if (secret.get('sops'))
    throw new KustardError('the Secret is encrypted', secret, 'Only its name, server and labels are needed.');
  const field = (key: string): string =>
    textOf(nodeAt(secret, 'stringData', key)) || Buffer.from(textOf(nodeAt(secret, 'data', key)), 'base64').toString();
  const pairs = (key: string): Map<string, string> =>
    new Map(
      pairsAt(secret.get('metadata'), key).flatMap(([name, { text }]) => (name === LAST_APPLIED ? [] : [[name, text]])),
    );
  const metadata = { labels: pairs('labels'), annotations: pairs('annotations') };
  return { name: field('name'), server: field('server'), project: field('project'), metadata };
}
