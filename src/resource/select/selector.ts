import type { Place } from '../../diagnostics/place.js';
import type { Gvk, Identity } from '../../kubernetes/identity.js';
import type { PairsField } from '../../quirks/shared-labels.js';
import type { MapNode } from '../../yaml/tree.js';
import { pairValue } from '../metadata.js';
import { isLiteral, type TextTest, wholePattern } from '../paths/pattern.js';
import type { Resource } from '../resource.js';
import type { IndexName, ResourceSet, Shortlist } from '../resource-set.js';
import { meets, parseRequirements, type Requirement } from './requirements.js';

export const SELECTOR_FIELDS = [
  'group',
  'version',
  'kind',
  'name',
  'namespace',
  'labelSelector',
  'annotationSelector',
] as const;

type SelectorField = (typeof SELECTOR_FIELDS)[number];
export type SelectorSpec = Readonly<Record<SelectorField, string>>;

/** A patch's `target`, or a replacement's `select` or `reject`. The parts of the identity are patterns. */
export class Selector {
  readonly #tests: Readonly<Record<'group' | 'version' | 'kind' | 'name' | 'namespace', TextTest>>;
  readonly #requirements: readonly (readonly [PairsField, Requirement])[];

  constructor(
    readonly spec: SelectorSpec,
    readonly place: Place,
    placeOf: (field: SelectorField) => Place = () => place,
  ) {
    const test = (field: SelectorField): TextTest => wholePattern(spec[field], placeOf(field));
    const requirements = (field: SelectorField, pairs: PairsField): (readonly [PairsField, Requirement])[] =>
      parseRequirements(spec[field], pairs, placeOf(field)).map((requirement) => [pairs, requirement]);
    this.#tests = {
      group: test('group'),
      version: test('version'),
      kind: test('kind'),
      name: test('name'),
      namespace: test('namespace'),
    };
    this.#requirements = [
      ...requirements('labelSelector', 'labels'),
      ...requirements('annotationSelector', 'annotations'),
    ];
  }

  get namesIdentity(): boolean {
    const { group, version, kind, name, namespace } = this.spec;
    return Boolean(group || version || kind || name || namespace);
  }

  get namesPairs(): boolean {
    return this.#requirements.length > 0;
  }

  fitsPairs(doc: MapNode): boolean {
    return this.#requirements.every(([field, wanted]) => meets(wanted, pairValue(doc, field, wanted.key)));
  }

  /** A replacement's reading: some one identity of the object fits in all its parts. */
  fitsAnyIdentity(resource: Resource): boolean {
    const { name, namespace } = this.#tests;
    return resource.everHad((id: Identity) => name(id.name) && this.#fitsGvk(id) && namespace(id.namespace));
  }

  /** A patch's reading: name and namespace may each be the first or the current one. */
  select(set: ResourceSet): Resource[] {
    const { name, namespace } = this.#tests;
    return set.filter(
      this.candidates(set),
      ({ id, originalId, doc }) =>
        (name(id.name) || name(originalId.name)) &&
        this.#fitsGvk(id) &&
        (namespace(id.effectiveNamespace) || namespace(originalId.effectiveNamespace)) &&
        this.fitsPairs(doc),
    );
  }

  /** Lists that each hold every match, so that a selector that names something never scans the set. */
  candidates(set: ResourceSet): Shortlist[] {
    const anyOf = (index: IndexName, keys: readonly string[]): Shortlist => {
      const lists = keys.map((key) => set.candidates(index, key));
      if (lists.length === 1) return lists[0] as Shortlist;
      const size = lists.reduce((sum, list) => sum + list.size, 0);
      return { size, [Symbol.iterator]: () => new Set(lists.flatMap((list) => [...list])).values() };
    };
    const named = (['name', 'kind'] as const).flatMap((field) => {
      const choices = this.spec[field].replace(/^\((.*)\)$/, '$1').split('|');
      return choices.every((choice) => choice && isLiteral(choice)) ? [anyOf(field, choices)] : [];
    });
    const paired = this.#requirements.flatMap(([field, { operator, key, values }]) => {
      if (operator === 'exists') return [anyOf(field, [key])];
      return operator === 'in'
        ? [
            anyOf(
              field,
              values.map((value) => `${key}=${value}`),
            ),
          ]
        : [];
    });
    return [...named, ...paired];
  }

  toString(): string {
    const given = SELECTOR_FIELDS.filter((field) => this.spec[field]);
    return `{${given.map((field) => `${field}: ${this.spec[field]}`).join(', ')}}`;
  }

  #fitsGvk({ group, version, kind }: Gvk): boolean {
    return this.#tests.kind(kind) && this.#tests.group(group) && this.#tests.version(version);
  }
}
