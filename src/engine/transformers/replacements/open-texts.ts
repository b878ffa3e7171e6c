import { remembered } from '../../../collections/groups.js';
import { KustardError, unlessRefused } from '../../../diagnostics/error.js';
import type { Place } from '../../../diagnostics/place.js';
import { lookup, replaceAt, withIndexes } from '../../../resource/paths/lookup.js';
import type { Resource } from '../../../resource/resource.js';
import type { ResourceSet } from '../../../resource/resource-set.js';
import type { MapNode, Node, Scalar } from '../../../yaml/tree.js';
import type { Scope } from '../../scope/scope.js';
import { EmbeddedText } from './embedded.js';
import type { FieldOptions, FieldPath } from './read.js';
import { embeddedDepth } from './target.js';

interface OpenText {
  readonly text: EmbeddedText;
  readonly parts: readonly string[];
  readonly holder: Scalar;
  place: Place;
}

/** A filter on anything but a name could compare with a text that is not printed yet. */
function filtersOnValues(parts: readonly string[]): boolean {
  return parts.some((part) => part.startsWith('[') && !part.startsWith('[name='));
}

function decline(): never {
  throw new KustardError('the write is left to the usual way, which gives its error');
}

/**
 * Embedded texts that replacements write into again and again. Each stays parsed until something else needs its
 * object, so that a thousand writes cost one printing and not a thousand. The objects come out the same.
 */
export class OpenTexts {
  readonly #open = new Map<Resource, Map<string, OpenText>>();
  readonly #seen = new Map<Resource, Set<string>>();

  constructor(
    private readonly scope: Scope,
    private readonly set: ResourceSet,
  ) {}

  /** Takes a write, or else closes the object's texts and leaves the write to the caller. */
  takes(resource: Resource, path: FieldPath, options: FieldOptions, value: Node): boolean {
    const isTaken = this.#tryWrite(resource, path, options, value);
    if (!isTaken) this.close(resource);
    return isTaken;
  }

  #tryWrite(resource: Resource, path: FieldPath, options: FieldOptions, value: Node): boolean {
    const { doc } = resource;
    // A history needs the text after each write, and selectors read the metadata.
    if (resource.history || options.delimiter || path.parts[0] === 'metadata') return false;
    const depth = embeddedDepth(doc, path.parts);
    const outer = path.parts.slice(0, depth);
    if (depth === undefined || resource.isLocal || filtersOnValues(outer)) return false;
    const parts = withIndexes(doc, outer);
    const key = parts.join('\n');
    const write = { rest: path.parts.slice(depth), path, options, value, refuse: decline };
    let open = this.#open.get(resource)?.get(key);
    if (!open) {
      // A text is stable only once it has been printed.
      const seen = remembered(this.#seen, resource, () => new Set<string>());
      if (seen.size < seen.add(key).size) return false;
      const holder = lookup(doc, parts) as Scalar;
      const text = unlessRefused(() => new EmbeddedText(this.scope, holder, write));
      if (!text?.isStable) return false;
      open = { text, parts, holder, place: path.place };
      remembered(this.#open, resource, () => new Map()).set(key, open);
    }
    if (!open.text.tryWrite(write)) return false;
    open.place = path.place;
    if (value.kind === 'scalar') this.scope.build.charge(value.text.length, path.place);
    return true;
  }

  /** Closes an object's texts if a source with this path could read one. */
  closeIfRead(resource: Resource, { parts }: FieldPath): void {
    const texts = this.#open.get(resource);
    if (!texts) return;
    const node = lookup(resource.doc, parts);
    const isRead = node?.kind !== 'scalar' || [...texts.values()].some(({ holder }) => holder === node);
    if (isRead || filtersOnValues(parts)) this.close(resource);
  }

  close(resource: Resource): void {
    for (const { text, parts, holder, place } of this.#open.get(resource)?.values() ?? []) {
      this.scope.write(this.set, resource, { step: 'replacement', place }, (draft) => {
        draft.doc = replaceAt(
          draft.doc,
          parts,
          draft.rewrite(holder, () => text.print()),
        ) as MapNode;
      });
    }
    this.#open.delete(resource);
  }

  closeAll(): void {
    for (const resource of this.#open.keys()) this.close(resource);
  }
}
