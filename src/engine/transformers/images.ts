import { remembered } from '../../collections/groups.js';
import type { Place } from '../../diagnostics/place.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { MISSED_IMAGES } from '../../kubernetes/fields/defaults.js';
import type { FieldSpec } from '../../kubernetes/fields/field-spec.js';
import { fitsGvk, showIdentity } from '../../kubernetes/identity.js';
import { splitImage } from '../../kubernetes/image.js';
import { eachMatch } from '../../kubernetes/references/row-paths.js';
import type { TextChange } from '../../resource/draft.js';
import { editFields } from '../../resource/paths/edit-field.js';
import { isSimple, searchPattern, simpleMatchAt, type TextTest } from '../../resource/paths/pattern.js';
import type { Resource } from '../../resource/resource.js';
import type { MapNode, Node } from '../../yaml/tree.js';
import { isNull, stringNode, textOf } from '../../yaml/tree.js';
import type { Fields } from '../kustomization/fields.js';
import type { Scope } from '../scope/scope.js';
import type { Transform } from '../scope/step.js';

export const IMAGE_FIELDS = ['name', 'newName', 'newTag', 'digest', 'tagSuffix'] as const;

type ImageField = (typeof IMAGE_FIELDS)[number];
type Rule = Readonly<Record<ImageField, string>> & { readonly place: Node; readonly fits: TextTest };

/** An image after all entries, and the last entry that changed it. */
interface Outcome {
  readonly image: string;
  readonly place: Place | undefined;
}

/** Each hint looks at every image, which must not make a build quadratic. */
const MOST_HINTS = 20;
const SUFFIX_ADDED_ONCE = 'tagSuffix is added once; kustomize adds it twice to most containers';
const TAG_AND_DIGEST = '(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$';
const ONLY_TAG_AND_DIGEST = new RegExp(`^${TAG_AND_DIGEST}`);

function readRule(scope: Scope, entry: Fields<ImageField>): Rule {
  const texts = Object.fromEntries(IMAGE_FIELDS.map((field) => [field, entry.text(field)])) as Record<
    ImageField,
    string
  >;
  const { name } = texts;
  // kustomize takes the name as a pattern.
  const fits: TextTest = isSimple(name)
    ? (image) => simpleMatchAt(name, image, 0) && ONLY_TAG_AND_DIGEST.test(image.slice(name.length))
    : searchPattern(`^${name}${TAG_AND_DIGEST}`, entry.place('name'), name);
  const fitsAnyTag: TextTest = (image) => fits(image) || fits(splitImage(image).name);
  return { ...texts, place: entry.node, fits: scope.repairs('image-tags') ? fitsAnyTag : fits };
}

function applyRule(rule: Rule, image: string): string {
  const old = splitImage(image);
  const pinned = rule.newTag || rule.digest;
  const tag = pinned ? rule.newTag : old.tag + rule.tagSuffix;
  const digest = pinned || rule.tagSuffix ? rule.digest : old.digest;
  return `${rule.newName || old.name}${tag && `:${tag}`}${digest && `@${digest}`}`;
}

/** Edits the image of each item of any list named `containers` or `initContainers`, in any kind, at any depth. */
function containerEditor(edit: (image: Node) => Node): (node: Node) => Node {
  const editField = (field: Node, name: string): Node => (name === 'image' ? edit(field) : field);
  const editContainer = (item: Node): Node => (item.kind === 'map' ? item.map(editField) : item);
  const visit = (node: Node, key?: string | number): Node => {
    if (node.kind === 'scalar') return node;
    const value = node.map(visit);
    return value.kind === 'list' && (key === 'containers' || key === 'initContainers')
      ? value.map(editContainer)
      : value;
  };
  return visit;
}

function warnOfMissedImages({ build }: Scope, { id, doc }: Resource, rules: readonly Rule[]): void {
  for (const { path } of MISSED_IMAGES.filter((spec) => fitsGvk(id, spec))) {
    eachMatch(doc, [], path, ({ node }) => {
      const image = textOf(node);
      if (!rules.some((rule) => rule.fits(image) && applyRule(rule, image) !== image)) return;
      const message = `images does not reach this image of ${showIdentity(id)}, as in kustomize`;
      build.warn({ code: 'fault', message, place: node, repair: 'image-fields' });
    });
  }
}

/** All the entries of `images`, in one pass over the objects. A later entry sees what an earlier one wrote. */
export function setImages(
  scope: Scope,
  entries: readonly Fields<ImageField>[],
  specs: readonly FieldSpec[],
): Transform {
  const rules = entries.map((entry) => readRule(scope, entry));
  const byName = new Map(rules.map((rule) => [rule.name, rule]));
  const reachesAll = scope.repairs('image-fields');
  const fields = reachesAll ? [...specs, ...MISSED_IMAGES] : specs;
  // Each image has the place of its own entry.
  const cause = { step: 'images', place: NOWHERE } as const;
  return (set) => {
    const unused = new Set(rules.filter(({ place }) => !scope.isOptional(place)));
    const outcomes = new Map<string, Outcome>();
    const secretImages = new Set<string>();
    const outcomeFor = (image: string): Outcome =>
      remembered(outcomes, image, () => {
        let outcome: Outcome = { image, place: undefined };
        for (const rule of rules) {
          if (!rule.fits(outcome.image)) continue;
          outcome = { image: applyRule(rule, outcome.image), place: rule.place };
          scope.build.charge(outcome.image.length, rule.place);
          unused.delete(rule);
          // kustomize passes over most containers twice, and a suffix is the one change that adds up.
          if (rule.tagSuffix && !(rule.newTag || rule.digest) && specs.length > 0 && rule.fits(outcome.image)) {
            scope.build.warn({ code: 'kept', message: SUFFIX_ADDED_ONCE, place: rule.place, field: 'image' });
          }
        }
        const passedOver = outcome.place ? undefined : byName.get(splitImage(image).name);
        if (passedOver && !scope.repairs('image-tags')) {
          const message = `an image ${passedOver.name} is passed over because of its tag or digest, as in kustomize`;
          scope.build.warn({ code: 'fault', message, place: passedOver.place, repair: 'image-tags' });
        }
        return outcome;
      });
    const change: TextChange = (old) => {
      if (!old || isNull(old)) return undefined;
      if (old.secret) secretImages.add(old.text);
      const { image, place } = outcomeFor(old.text);
      return place && stringNode(image, place);
    };
    for (const resource of set) {
      if (resource.id.kind === 'CustomResourceDefinition') continue;
      scope.write(set, resource, cause, (draft) => {
        const done = new Set<Node | undefined>();
        const edit = (node: Node | undefined): Node => {
          const next = done.has(node) ? node : draft.text(node, change);
          done.add(next);
          return next as Node;
        };
        draft.doc = editFields(containerEditor(edit)(draft.doc) as MapNode, resource.id, fields, false, edit);
      });
      if (!reachesAll) warnOfMissedImages(scope, resource, rules);
    }
    for (const image of secretImages) outcomes.delete(image);
    const names = unused.size > 0 ? new Set(Array.from(outcomes.keys(), (image) => splitImage(image).name)) : [];
    for (const [index, { name, place }] of [...unused].entries()) {
      scope.noMatch(
        `no container has the image ${name}`,
        place,
        index < MOST_HINTS ? didYouMean(name, names) : undefined,
      );
    }
  };
}
