/** References that miss an object of the build. One that resembles none of them is taken to lead outside. */
import { remembered } from '../../collections/groups.js';
import { apiKind } from '../../kubernetes/api/table.js';
import { dataOf } from '../builtin/rules/data.js';
import { KnownNames } from '../values/known-names.js';
import { isSlipOf, MOST_CANDIDATES, slipKeys } from '../values/slips.js';
import { type Member, MemberIndex } from './inventory.js';
import { type Reference, referencesIn } from './reference-fields.js';

/** Every namespace has a ServiceAccount of this name, and every cluster these roles. */
const ALWAYS_THERE = /^(ServiceAccount default|ClusterRole (admin|edit|view|cluster-admin|system:.*))$/;

/** A reference, and the namespace in which it found nothing. */
type Miss = readonly [Reference, string];

const dataKeys = new WeakMap<Member, KnownNames>();
const servicePorts = { name: new WeakMap<Member, KnownNames>(), port: new WeakMap<Member, KnownNames>() };

function checkKeys({ keys }: Reference, target: Member): void {
  const { object } = target;
  const known = remembered(dataKeys, target, () => {
    const data = dataOf(object);
    return new KnownNames(
      data.keys(),
      Array.from(data.values(), ({ shownKey }) => shownKey),
    );
  });
  // An empty one, like a token, is there for a controller to fill.
  if (known.isEmpty || object.get('type').text === 'kubernetes.io/service-account-token') return;
  for (const key of keys.filter(({ text }) => !known.has(text)))
    key.report('missing-key', `${key.shown} is not a key of ${object.subject.name}`, known.hintFor(key));
}

function checkPort({ port }: Reference, service: Member): void {
  const { object } = service;
  if (!port?.isSet || object.get('spec', 'type').text === 'ExternalName') return;
  const by = port.isText ? 'name' : 'port';
  const known = remembered(servicePorts[by], service, () =>
    KnownNames.of(object.get('spec', 'ports').items.map((one) => one.get(by))),
  );
  if (known.isEmpty || known.has(port.text || String(port.number))) return;
  port.report('missing-port', `${port.shown} is not a port of ${object.subject.name}`, known.hintFor(port));
}

function reportOldName({ kind, name }: Reference, renamed: Member): void {
  const isCustom = !apiKind(name.root.get('apiVersion').text, name.root.get('kind').text);
  const remedy = isCustom ? ' The setting crd-aware, or a nameReference, makes a field follow it.' : '';
  const hint = `It is now ${renamed.object.get('metadata', 'name').shown}.${remedy}`;
  name.report('old-name', `${name.shown} is the name that a ${kind} had before it was renamed`, hint);
}

/** An object that nothing refers to is the likelier to have been meant, so it may be further off. */
function reportNearName({ kind, name }: Reference, candidates: readonly Member[], used: ReadonlySet<Member>): void {
  for (const member of candidates) {
    const meant = namesOf(member).find((one) => isSlipOf(name.text, one, !used.has(member)));
    if (!meant || member.object.get('metadata', 'name').isSecret) continue;
    name.report('near-name', `${name.shown} names no ${kind} of the build`, `Did you mean ${meant}?`);
    return;
  }
}

const namesOf = ({ earlierNames, name }: Member): string[] => [...earlierNames, name];

/** Finds the members that a name may be a slip of: all of its kind, or among many those that are one slip away too. */
function nearMembers(members: readonly Member[]): (miss: Miss) => Member[] {
  const byKind = new MemberIndex();
  for (const member of members) byKind.add(member.kind, member.namespace, member);
  const bySlip = new Map<string, MemberIndex>();
  const indexSlips = (kind: string): MemberIndex => {
    const index = new MemberIndex();
    for (const member of byKind.find(kind, ''))
      for (const name of namesOf(member)) for (const key of slipKeys(name)) index.add(key, member.namespace, member);
    return index;
  };
  return ([{ kind, name }, namespace]) => {
    const groups = [byKind.find(kind, namespace)];
    if (groups.some(({ length }) => length > MOST_CANDIDATES)) {
      const index = remembered(bySlip, kind, () => indexSlips(kind));
      groups.unshift(...Array.from(slipKeys(name.text), (key) => index.find(key, namespace)));
    }
    return groups.flatMap((group) => group.slice(0, MOST_CANDIDATES));
  };
}

function reportMisses(misses: readonly Miss[], members: readonly Member[], used: ReadonlySet<Member>): void {
  const byOldName = new MemberIndex();
  for (const member of members)
    for (const name of new Set(member.earlierNames)) byOldName.add(`${member.kind} ${name}`, member.namespace, member);
  const candidatesFor = nearMembers([...members.filter((one) => !used.has(one)), ...used]);
  for (const miss of misses) {
    const [reference, namespace] = miss;
    const [renamed] = byOldName.find(`${reference.kind} ${reference.name.text}`, namespace);
    if (renamed) reportOldName(reference, renamed);
    else reportNearName(reference, candidatesFor(miss), used);
  }
}

export function checkReferences(members: readonly Member[]): void {
  const byName = new MemberIndex();
  for (const member of members) byName.add(`${member.kind} ${member.name}`, member.namespace, member);
  const used = new Set<Member>();
  const misses: Miss[] = [];
  for (const owner of members) {
    for (const reference of referencesIn(owner.object)) {
      const { kind, name } = reference;
      const namespace = reference.namespace || owner.namespace;
      const [target, second] = byName.find(`${kind} ${name.text}`, namespace);
      if (target) used.add(target);
      else if (!ALWAYS_THERE.test(`${kind} ${name.text}`)) misses.push([reference, namespace]);
      if (!target || second || target.object.get('apiVersion').text !== 'v1') continue;
      if (reference.keys.length > 0) checkKeys(reference, target);
      if (kind === 'Service') checkPort(reference, target);
    }
  }
  if (misses.length > 0) reportMisses(misses, members, used);
}
