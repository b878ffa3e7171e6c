import { groupBy } from '../collections/groups.js';
import type { BuiltObject } from '../engine/interfaces/request.js';
import { apiKind } from '../kubernetes/api/table.js';
import { splitApiVersion } from '../kubernetes/identity.js';
import { nodeAt, textOf } from '../yaml/tree.js';
import type { Build } from './check.js';
import { Crds, isClusterScoped } from './custom/crds.js';
import type { Finding } from './findings/finding.js';
import { silenced } from './findings/silence.js';
import { openObject } from './object.js';

export interface DeployedBuild extends Build {
  /** Where the objects go. `namespace` is for those that name none. */
  readonly cluster: string;
  readonly namespace: string;
}

/** Hooks are made for one sync and not kept, so several Applications can have the same one. */
function isOwned({ doc }: BuiltObject): boolean {
  return (
    !nodeAt(doc, 'metadata', 'annotations', 'argocd.argoproj.io/hook') && textOf(nodeAt(doc, 'metadata', 'name')) !== ''
  );
}

interface Claim {
  readonly build: DeployedBuild;
  readonly object: BuiltObject;
}

function identityOf({ build, object }: Claim, crds: Crds): string {
  const text = (...keys: string[]): string => textOf(nodeAt(object.doc, ...keys));
  const [apiVersion, kind] = [text('apiVersion'), text('kind')];
  const isGlobal = apiKind(apiVersion, kind)?.clusterScoped ?? crds.of(apiVersion, kind)?.some(isClusterScoped);
  const namespace = isGlobal ? '' : text('metadata', 'namespace') || build.namespace;
  return [build.cluster, splitApiVersion(apiVersion).group, kind, namespace, text('metadata', 'name')].join('\n');
}

/** Either of the two objects can silence it. */
function clashOf(first: Claim, second: Claim): Finding[] {
  const { place, subject } = openObject(second.object.doc, 0).get('metadata', 'name');
  const message = `belongs to both of the Applications ${first.build.app} and ${second.build.app}`;
  const hint = 'Each sync takes it from the other. Keep it in one of them.';
  const finding: Finding = { rule: 'shared-object', place, object: subject.name, field: '', message, hint };
  const minds = ({ object }: Claim): boolean => silenced([finding], object.doc, object.ignoredRules).includes(finding);
  return first.build !== second.build && minds(first) && minds(second) ? [finding] : [];
}

/** The objects that several Applications would apply and prune in turn, as findings of each one after the first. */
export function findSharedObjects(builds: readonly DeployedBuild[]): Map<string, Finding[]> {
  const crds = new Crds(builds.flatMap(({ objects }) => objects.map(({ doc }) => doc)));
  const claims = builds.flatMap((build) => build.objects.filter(isOwned).map((object) => ({ build, object })));
  const findings = new Map(builds.map(({ app }) => [app, [] as Finding[]]));
  for (const [first, ...others] of groupBy(claims, (claim) => identityOf(claim, crds)).values())
    for (const other of others) findings.get(other.build.app)?.push(...clashOf(first as Claim, other));
  return findings;
}
