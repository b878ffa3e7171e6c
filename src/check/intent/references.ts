/** References that miss an object of the build. One that resembles none of them is taken to lead outside. */
import { remembered } from '../../collections/groups.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { apiKind } from '../../kubernetes/api/table.js';
import { dataOf } from '../builtin/rules/data.js';
import { listed } from '../values/checks.js';
import type { Field } from '../values/field.js';
import { isSlipOf } from '../values/slips.js';
import { type Member, MemberIndex, MOST_CANDIDATES } from './inventory.js';
import { type Reference, referencesIn } from './reference-fields.js';

/** Every namespace has a ServiceAccount of this name, and every cluster these roles. */
const ALWAYS_THERE = /^(ServiceAccount default|ClusterRole (admin|edit|view|cluster-admin|system:.*))$/;

const datas = new WeakMap<Member, Map<string, Field>>();

function checkKeys({ keys }: Reference, target: Member): void {
  const data = remembered(datas, target, () => dataOf(target.object));
  // An empty one, like a token, is there for a controller to fill.
  const isToken = target.object.get('type').text === 'kubernetes.io/service-account-token';
  if (data.size === 0 || isToken) return;
  for (const key of keys.filter(({ text }) => !data.has(text))) {
    const known = [...data.values()].slice(0, MOST_CANDIDATES).map(({ shownKey }) => shownKey);
    const hint = key.isSecret ? undefined : didYouMean(key.text, known);
    key.report(
      'missing-key',
      `${key.shown} is not a key of ${target.object.subject.name}`,
      hint ?? `It has ${listed(known, 'and')}.`,
    );
  }
}

function checkPort({ port }: Reference, service: Member): void {
  if (!port?.isSet || service.object.get('spec', 'type').text === 'ExternalName') return;
  const ports = service.object.get('spec', 'ports').items.map((one) => one.get(port.isText ? 'name' : 'port'));
  if (ports.length === 0 || ports.some(({ text, number }) => text === port.text && number === port.number)) return;
  const known = ports.filter(({ isSet }) => isSet).map(({ shown }) => shown);
  port.report(
    'missing-port',
    `${port.shown} is not a port of ${service.object.subject.name}`,
    known.length > 0 ? `It has ${listed(known, 'and')}.` : undefined,
  );
}

function reportOldName({ kind, name }: Reference, renamed: Member): void {
  const isCustom = !apiKind(name.root.get('apiVersion').text, name.root.get('kind').text);
  const remedy = isCustom ? ' The setting crd-aware, or a nameReference, makes a field follow it.' : '';
  const hint = `It is now ${renamed.object.get('metadata', 'name').shown}.${remedy}`;
  name.report('old-name', `${name.shown} is the name that a ${kind} had before it was renamed`, hint);
}

/** An object that nothing refers to is the likelier to have been meant, so it may be further off. */
function reportNearName({ kind, name }: Reference, candidates: readonly Member[], used: ReadonlySet<Member>): void {
  for (const member of candidates.slice(0, MOST_CANDIDATES)) {
    const meant = [...member.earlierNames, member.name].find((one) => isSlipOf(name.text, one, !used.has(member)));
    if (!meant || member.object.get('metadata', 'name').isSecret) continue;
    name.report('near-name', `${name.shown} names no ${kind} of the build`, `Did you mean ${meant}?`);
    return;
  }
}

export function checkReferences(members: readonly Member[]): void {
  const [byName, byOldName, byKind] = [new MemberIndex(), new MemberIndex(), new MemberIndex()];
  for (const member of members) {
    byName.add(`${member.kind} ${member.name}`, member.namespace, member);
    for (const name of new Set(member.earlierNames)) byOldName.add(`${member.kind} ${name}`, member.namespace, member);
  }
  const used = new Set<Member>();
  const missed: [Reference, string][] = [];
  for (const owner of members) {
    for (const reference of referencesIn(owner.object)) {
      const { kind, name } = reference;
      const namespace = reference.namespace || owner.namespace;
      const [target, second] = byName.find(`${kind} ${name.text}`, namespace);
      if (target) used.add(target);
      else if (!ALWAYS_THERE.test(`${kind} ${name.text}`)) missed.push([reference, namespace]);
      if (!target || second || target.object.get('apiVersion').text !== 'v1') continue;
      if (reference.keys.length > 0) checkKeys(reference, target);
      if (kind === 'Service') checkPort(reference, target);
    }
  }
  for (const member of [...members.filter((one) => !used.has(one)), ...used])
    byKind.add(member.kind, member.namespace, member);
  for (const [reference, namespace] of missed) {
    const [renamed] = byOldName.find(`${reference.kind} ${reference.name.text}`, namespace);
    if (renamed) reportOldName(reference, renamed);
    else reportNearName(reference, byKind.find(reference.kind, namespace), used);
  }
}
