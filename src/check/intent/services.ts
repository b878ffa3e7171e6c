/** Services that just miss the pods of the build, and ports that are named but not there. */
import { remembered } from '../../collections/groups.js';
import { containersOf } from '../builtin/rules/pods.js';
import type { Entry, Field } from '../values/field.js';
import { KnownNames } from '../values/known-names.js';
import { isSlipOf, MOST_CANDIDATES } from '../values/slips.js';
import { type Member, MemberIndex } from './inventory.js';

/** Controllers put these on the pods that they make. */
const ADDED_LATER =
  /^(statefulset\.kubernetes\.io\/pod-name|apps\.kubernetes\.io\/pod-index|(batch\.kubernetes\.io\/)?job-name|(rollouts-)?pod-template-hash|controller-revision-hash)$/;

interface Workload {
  readonly member: Member;
  readonly labels: ReadonlyMap<string, Entry>;
  readonly containers: readonly Field[];
}

/** What a selector selects: the first of its workloads, and the named ports of all. */
interface Selected {
  readonly first: Workload | undefined;
  readonly ports: KnownNames;
}

function workloadOf(member: Member): Workload | [] {
  const { object, kind } = member;
  const holder = kind === 'CronJob' ? object.get('spec', 'jobTemplate') : object;
  const pod = kind === 'Pod' ? object : holder.get('spec', 'template');
  const containers = containersOf(pod.get('spec'));
  if (containers.length === 0) return [];
  return { member, containers, labels: pod.get('metadata', 'labels').byKey };
}

function portNamesOf(containers: readonly Field[]): KnownNames {
  return KnownNames.of(containers.flatMap((container) => container.get('ports').items.map((one) => one.get('name'))));
}

const isPortName = ({ text }: Field): boolean => /[a-z]/.test(text);

function checkPortName(port: Field, known: KnownNames, where: string): void {
  if (!isPortName(port) || known.has(port.text)) return;
  port.report('missing-port', `${port.shown} is not a port of ${where}`, known.hintFor(port) ?? 'It names no port.');
}

function checkProbes(container: Field): void {
  const handlers = ['livenessProbe', 'readinessProbe', 'startupProbe'].flatMap((key) => container.get(key).entries);
  for (const port of handlers.map((handler) => handler.get('port')).filter(isPortName))
    checkPortName(port, portNamesOf([container]), 'the container');
}

const missedBy = (selector: readonly Entry[], { labels }: Workload): Entry[] =>
  selector.filter(({ key, text }) => labels.get(key)?.text !== text);

/** Near is one pair off, where that pair is a slip, or where the Service is named after the workload. */
function reportIfNear(service: Member, selector: readonly Entry[], workload: Workload): boolean {
  const [pair, ...others] = missedBy(selector, workload);
  if (!pair || others.length > 0) return false;
  const label = workload.labels.get(pair.key);
  const renamed = [...workload.labels.values()].find(({ key, text }) => text === pair.text && isSlipOf(pair.key, key));
  const isNamesake = service.name === workload.member.name;
  if (!renamed && !isNamesake && !(label && isSlipOf(pair.text, label.text))) return false;
  const has = label ?? renamed;
  const hint = `The pods of ${workload.member.object.subject.name} have ${has ? `${has.key}: ${has.shown}` : 'no such label'}.`;
  pair.report('service-selector', `${pair.shown} makes the selector match no pod of the build`, hint);
  return true;
}

function checkService(service: Member, index: MemberIndex<Workload>, selections: Map<string, Selected>): void {
  const spec = service.object.get('spec');
  const selector = spec.get('selector').entries.filter(({ key }) => !ADDED_LATER.test(key));
  if (selector.length === 0) return;
  const find = (key: string): readonly Workload[] => index.find(key, service.namespace);
  const pairs = selector.map(({ key, text }) => `${key}=${text}`);
  const sharing = pairs.map(find).sort((a, b) => a.length - b.length);
  const { first, ports } = remembered(selections, JSON.stringify([service.namespace, pairs]), () => {
    const matched = (sharing[0] ?? []).filter((workload) => missedBy(selector, workload).length === 0);
    return { first: matched[0], ports: portNamesOf(matched.flatMap(({ containers }) => containers)) };
  });
  if (first) {
    for (const port of spec.get('ports').items)
      checkPortName(port.get('targetPort'), ports, first.member.object.subject.name);
  } else {
    const candidates = [find(`named ${service.name}`), ...sharing.slice(0, 2), find('')].flatMap((some) =>
      some.slice(0, MOST_CANDIDATES),
    );
    candidates.some((workload) => reportIfNear(service, selector, workload));
  }
}

export function checkServices(members: readonly Member[]): void {
  const index = new MemberIndex<Workload>();
  for (const workload of members.flatMap(workloadOf)) {
    const { member, labels, containers } = workload;
    const pairs = Array.from(labels, ([key, { text }]) => `${key}=${text}`);
    for (const key of ['', `named ${member.name}`, ...pairs]) index.add(key, member.namespace, workload);
    for (const container of containers) checkProbes(container);
  }
  const selections = new Map<string, Selected>();
  for (const member of members) {
    if (member.kind === 'Service' && member.object.get('apiVersion').text === 'v1')
      checkService(member, index, selections);
  }
}
