import { type Place, showPlace } from '../diagnostics/place.js';
import type { BuiltObject, Cause } from '../engine/interfaces/request.js';
import { isDistinctive } from '../secrets/distinctive.js';
import { itemsOf, type MapNode, mapScalars, type Node, nodeAt, Scalar, textOf } from '../yaml/tree.js';
import { scalarsIn, writesTo } from './history.js';
import { objectName } from './objects.js';
import { SecretSources } from './secret-sources.js';

const MASK = '(hidden)';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';
const COPYING_STEPS: readonly Cause['step'][] = ['replacement', 'vars', 'function'];
/** Shorter values turn up inside other text by chance. */
const SHORTEST_PART = 4;

/**
 * Knows the values of the Secrets in some builds. In a traced build it also knows their earlier values, and the
 * fields that a replacement or a var copied them to.
 */
export class Secrets {
  private readonly scalars = new Set<Scalar>();
  private readonly values = new Set<string>();
  /** A copy keeps the place of the value that it came from. */
  private readonly places = new Set<string>();
  private readonly distinctive: string[];

  constructor(objects: readonly BuiltObject[]) {
    const [openNames, secretNames] = [new Set<string>(), new Set<string>()];
    for (const { doc, history = [] } of objects) {
      const versions = [doc, ...history.map((revision) => revision.doc)];
      const isSecret = versions.some((version) => textOf(version.get('kind')) === 'Secret');
      for (const version of versions) {
        const { name } = objectName(version);
        openNames.add(name);
        for (const inner of secretsAmongItems(version)) this.addContents(inner);
        if (!isSecret) continue;
        secretNames.add(name);
        this.addContents(version);
      }
    }
    for (const name of secretNames) openNames.delete(name);
    const sources = new SecretSources(openNames);
    // A copy may be copied again, from an object that comes later in the output.
    for (let known = -1; known < this.scalars.size; ) {
      known = this.scalars.size;
      for (const object of objects) this.addCopies(object, sources);
    }
    this.distinctive = [...this.values].filter(isDistinctive).sort((a, b) => b.length - a.length);
  }

  /** The same tree, with each value that holds a secret replaced. */
  hide<T extends Node>(node: T): T {
    return mapScalars(node, (scalar) =>
      this.scalars.has(scalar) || this.distinctive.some((value) => scalar.text.includes(value))
        ? new Scalar(MASK, 'string', 'plain', scalar.source, scalar.offset)
        : scalar,
    );
  }

  /** For text that is made from values, such as an object's name or a field's path. */
  hideIn(text: string): string {
    return this.distinctive.reduce((shown, value) => shown.replaceAll(value, MASK), text);
  }

  private add(scalar: Scalar): void {
    this.scalars.add(scalar);
    if (scalar.source) this.places.add(placeKey(scalar));
    if (scalar.text.trim()) this.values.add(scalar.text.trim());
  }

  private addContents(secret: MapNode): void {
    const clear = [secret.get('stringData'), nodeAt(secret, 'metadata', 'annotations', LAST_APPLIED)];
    for (const scalar of clear.flatMap(scalarsIn)) {
      this.add(scalar);
      if (scalar.text) this.values.add(Buffer.from(scalar.text).toString('base64'));
    }
    for (const scalar of scalarsIn(secret.get('data'))) {
      this.add(scalar);
      const decoded = Buffer.from(scalar.text, 'base64').toString().trim();
      if (decoded) this.values.add(decoded);
    }
  }

  private addCopies(object: BuiltObject, sources: SecretSources): void {
    if (!object.history?.some(({ cause }) => COPYING_STEPS.includes(cause.step))) return;
    for (const { cause, changes } of writesTo(object)) {
      const copies = COPYING_STEPS.includes(cause.step);
      for (const { before, after } of changes) {
        const rewritten = before?.kind === 'scalar' && this.scalars.has(before);
        for (const scalar of scalarsIn(after)) {
          const gained = copies && (this.places.has(placeKey(scalar)) || this.gainsValue(textOf(before), scalar.text));
          if (copies && sources.copiedFromSecret(scalar, cause.place)) this.add(scalar);
          else if (gained || (rewritten && cause.step !== 'patch')) this.scalars.add(scalar);
        }
      }
    }
  }

  private gainsValue(before: string, after: string): boolean {
    const gains = (value: string): boolean =>
      value.length >= SHORTEST_PART && after.includes(value) && !before.includes(value);
    return [...this.values].some(gains);
  }
}

/** Argo CD applies the `items` of any object, whatever its kind. */
function secretsAmongItems(doc: MapNode): MapNode[] {
  return itemsOf(doc.get('items'))
    .filter((item) => item.kind === 'map')
    .flatMap((item) => (textOf(item.get('kind')) === 'Secret' ? [item] : secretsAmongItems(item)));
}

function placeKey(place: Place): string {
  return `${showPlace(place)}:${place.offset}`;
}
