import type { Gvk } from '../identity.js';
import { type FieldSpec, fieldSpec } from './field-spec.js';

/** Reads `Kind`, `group:Kind` or `group:version:Kind`. An empty part takes anything. */
export function gvk(text: string): Gvk {
  const parts = text.split(':');
  const kind = parts.pop() as string;
  return { group: parts[0] ?? '', version: parts[1] ?? '', kind };
}

/** Each path for each of the kinds, which are separated by spaces. A path that starts with `+` is created if missing. */
export function specs(kinds: string, ...paths: string[]): FieldSpec[] {
  return kinds
    .split(' ')
    .map(gvk)
    .flatMap((kind) =>
      paths.map((path) => (path[0] === '+' ? fieldSpec(kind, path.slice(1), true) : fieldSpec(kind, path))),
    );
}

/** Where each kind has its pod spec. */
const POD_SPECS: Readonly<Record<string, string>> = {
  Pod: 'spec',
  PodTemplate: 'template/spec',
  CronJob: 'spec/jobTemplate/spec/template/spec',
};

export function podSpecPath(kind: string): string {
  return POD_SPECS[kind] ?? 'spec/template/spec';
}

/** Paths within the pod spec of each of the kinds. */
export function podSpecs(kinds: string, ...paths: string[]): FieldSpec[] {
  return kinds
    .split(' ')
    .flatMap((kind) => specs(kind, ...paths.map((path) => `${podSpecPath(gvk(kind).kind)}/${path}`)));
}

export function inContainers(...paths: string[]): string[] {
  return ['containers', 'initContainers'].flatMap((list) => paths.map((path) => `${list}/${path}`));
}
