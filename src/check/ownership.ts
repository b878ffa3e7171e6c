import { groupBy } from '../collections/groups.js';
import type { BuiltObject } from '../engine/interfaces/request.js';
import { apiKind } from '../kubernetes/api/table.js';
import { splitApiVersion } from '../kubernetes/identity.js';
import { type MapNode, nodeAt, textOf } from '../yaml/tree.js';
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

/** The objects that several Applications would apply and prune in turn, as findings of each one after the first. */
export function findSharedObjects(builds: readonly DeployedBuild[]): Map<string, Finding[]> {
  const crds = new Crds(builds.flatMap(({ objects }) => objects.map(({ doc }) => doc)));
  const identityOf = (doc: MapNode, { cluster, namespace }: DeployedBuild): string => {
    const text = (...keys: string[]): string => textOf(nodeAt(doc, ...keys));
    const [apiVersion, kind] = [text('apiVersion'), text('kind')];
    const isGlobal = apiKind(apiVersion, kind)?.clusterScoped ?? crds.of(apiVersion, kind)?.some(isClusterScoped);
    const where = isGlobal ? '' : text('metadata', 'namespace') || namespace;
    return [cluster, splitApiVersion(apiVersion).group, kind, where, text('metadata', 'name')].join('\n');
  };
  const claims = builds.flatMap((build) => build.objects.filter(isOwned).map((object) => ({ build, object })));
  const findings = new Map(builds.map(({ app }) => [app, [] as Finding[]]));
  for (const [first, ...others] of groupBy(claims, ({ build, object }) => identityOf(object.doc, build)).values()) {
    for (const { build, object } of others) {
      const field = openObject(object.doc, 0).get('metadata', 'name');
      const message = `belongs to both of the Applications ${first?.build.app} and ${build.app}`;
      const finding: Finding = {
        rule: 'shared-object',
        place: field.place,
        object: field.subject.name,
        field: '',
        message,
        hint: 'Each sync takes it from the other. Keep it in one of them.',
      };
      const kept = [first?.object ?? object, object].reduce<readonly Finding[]>(
        (left, one) => silenced(left, one.doc, one.ignoredRules),
        [finding],
      );
      if (kept.includes(finding)) findings.get(build.app)?.push(finding);
    }
  }
  return findings;
}
