import { apiKind, apiTable } from '../../kubernetes/api/table.js';
import { livesIn, retirementOf, servedKinds } from '../../kubernetes/api/versions.js';
import { splitApiVersion } from '../../kubernetes/identity.js';
import { demand } from '../values/checks.js';
import type { Field } from '../values/field.js';
import { isSlipOf } from '../values/slips.js';
import { hasType } from '../values/types.js';

/** The group of a custom resource has a dot. */
const CUSTOM_API_VERSION = /^[-a-z\d]+(?:\.[-a-z\d]+)+\/[a-z][-a-z\d]*$/;

const groupOf = (apiVersion: string): string => splitApiVersion(apiVersion).group;

function whereIs(kind: string, minor: number): string | undefined {
  const found = servedKinds(minor).find(([, served]) => served === kind);
  return found && `Use ${found[0]}.`;
}

/** Reports an apiVersion and kind that cannot be a custom resource's either. */
function refuseUnknown(version: Field, kind: Field): void {
  const { minor } = version.subject;
  const group = groupOf(version.text);
  const served = servedKinds(minor);
  const ofGroup = served.filter(([apiVersion]) => groupOf(apiVersion) === group);
  const isSlip = served.some(([other, name]) => name === kind.text && isSlipOf(group, groupOf(other)));
  const mayBeCustom = CUSTOM_API_VERSION.test(version.text) && /^[a-z][-a-z\d]{0,62}$/i.test(kind.text);
  if (ofGroup.length === 0 && mayBeCustom && !isSlip) return;
  const near = ofGroup.find(([, name]) => isSlipOf(kind.text, name))?.[1];
  const moved = whereIs(kind.text, minor);
  const mayBeNewer = minor > apiTable().newest && ofGroup.length > 0 && !near;
  if (mayBeNewer || (minor < apiTable().oldest && /alpha|beta/.test(version.text))) return;
  if (moved) version.report('unknown-api', `${version.shown} has no ${kind.text} in Kubernetes 1.${minor}`, moved);
  else kind.report('unknown-api', `${kind.shown} does not exist in ${version.shown}`, near && `Did you mean ${near}?`);
}

/** Checks the apiVersion and kind against Kubernetes' own. Gives the object's definition, if there is one. */
export function builtinDefinitionOf(object: Field): string | undefined {
  const [version, kind] = [object.get('apiVersion'), object.get('kind')];
  const { minor } = object.subject;
  demand(version);
  if (!version.isSet || !hasType(version, 'string') || !hasType(kind, 'string')) return undefined;
  const known = apiKind(version.text, kind.text);
  const { deprecated = Infinity, removed = Infinity } = retirementOf(version.text, kind.text) ?? {};
  if (minor >= removed) {
    version.report('removed-api', `${version.shown} was removed in Kubernetes 1.${removed}`, whereIs(kind.text, minor));
    return undefined;
  }
  if (minor >= deprecated) {
    const end = removed === Infinity ? '' : `, and is removed in 1.${removed}`;
    const hint = kind.text === 'Endpoints' ? 'Use an EndpointSlice.' : whereIs(kind.text, Math.min(removed, 99));
    version.report('deprecated-api', `${version.shown} is deprecated for ${kind.text}${end}`, hint);
  }
  if (known && livesIn(known, minor)) return known.type;
  if (known)
    version.report(
      'unknown-api',
      `${version.shown} has ${kind.text} only from Kubernetes 1.${known.since}`,
      whereIs(kind.text, minor),
    );
  else if (deprecated === Infinity) refuseUnknown(version, kind);
  return undefined;
}
