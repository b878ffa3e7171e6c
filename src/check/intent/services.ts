/** Services that just miss the pods of the build, and ports that are named but not there. */
import { didYouMean } from '../../diagnostics/suggest.js';
import { containersOf } from '../builtin/rules/pods.js';
import { listed } from '../values/checks.js';
import type { Field } from '../values/field.js';
import { isSlipOf } from '../values/slips.js';
import { type Member, MemberIndex, MOST_CANDIDATES } from './inventory.js';

/** Controllers put these on the pods that they make. */
const ADDED_LATER =
  /^(statefulset\.kubernetes\.io\/pod-name|apps\.kubernetes\.io\/pod-index|(batch\.kubernetes\.io\/)?job-name|(rollouts-)?pod-template-hash|controller-revision-hash)$/;

type Pair = Field & { readonly key: string };

interface Workload {
  readonly member: Member;
  readonly labels: ReadonlyMap<string, Pair>;
  readonly containers: readonly Field[];
}

function workloadOf(member: Member): Workload | [] {
  const { object, kind } = member;
  const holder = kind === 'CronJob' ? object.get('spec', 'jobTemplate') : object;
  const pod = kind === 'Pod' ? object : holder.get('spec', 'template');
  const containers = containersOf(pod.get('spec'));
  if (containers.length === 0) return [];
  return {
    member,
    containers,
    labels: new Map(pod.get('metadata', 'labels').entries.map((label) => [label.key, label])),
  };
}

function checkPortName(port: Field, containers: readonly Field[], where: string): void {
  if (!/[a-z]/.test(port.text)) return;
  const names = containers.flatMap((container) => container.get('ports').items.map((one) => one.get('name')));
  if (names.some(({ text }) => text === port.text)) return;
  const known = [...new Set(names.filter((name) => name.text && !name.isSecret).map(({ text }) => text))];
  const hint = known.length > 0 ? `It has ${listed(known, 'and')}.` : 'It names no port.';
  port.report(
    'missing-port',
    `${port.shown} is not a port of ${where}`,
    (!port.isSecret && didYouMean(port.text, known)) || hint,
  );
}

function checkProbes(container: Field): void {
  for (const key of ['livenessProbe', 'readinessProbe', 'startupProbe']) {
    for (const handler of container.get(key).entries) checkPortName(handler.get('port'), [container], 'the container');
  }
}

const missedBy = (selector: readonly Pair[], { labels }: Workload): Pair[] =>
  selector.filter(({ key, text }) => labels.get(key)?.text !== text);

/** Near is one pair off, where that pair is a slip, or where the Service is named after the workload. */
function reportIfNear(service: Member, selector: readonly Pair[], workload: Workload): boolean {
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

function checkService(service: Member, index: MemberIndex<Workload>): void {
  const spec = service.object.get('spec');
  const selector = spec.get('selector').entries.filter(({ key }) => !ADDED_LATER.test(key));
  if (selector.length === 0) return;
  const find = (key: string): readonly Workload[] => index.find(key, service.namespace);
  const sharing = selector.map(({ key, text }) => find(`${key}=${text}`)).sort((a, b) => a.length - b.length);
  const matched = (sharing[0] ?? []).filter((workload) => missedBy(selector, workload).length === 0);
  const [first] = matched;
  if (first) {
    const containers = matched.flatMap((workload) => workload.containers);
    for (const port of spec.get('ports').items)
      checkPortName(port.get('targetPort'), containers, first.member.object.subject.name);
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
  for (const member of members) {
    if (member.kind === 'Service' && member.object.get('apiVersion').text === 'v1') checkService(member, index);
  }
}
