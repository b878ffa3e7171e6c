import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { sameValue } from '../../yaml/equal.js';
import { isNull, type ListNode, type MapNode, type Node, type Scalar, scalarNode, textOf } from '../../yaml/tree.js';

const VERBS = ['add', 'remove', 'replace', 'move', 'copy', 'test'] as const;

export interface Operation {
  readonly verb: (typeof VERBS)[number];
  readonly path: string;
  readonly from: string;
  readonly value: Node;
  readonly node: MapNode;
}

export function readOperations(list: ListNode): Operation[] {
  return list.items.map((node) => {
    if (node.kind !== 'map') throw new KustardError('each item of a JSON patch must be a map with op and path', node);
    const verb = VERBS.find((known) => known === textOf(node.get('op')));
    if (!verb) {
      const hint = didYouMean(textOf(node.get('op')), VERBS);
      throw new KustardError(`op must be one of ${VERBS.join(', ')}`, node.placeOf('op'), hint);
    }
    const pointer = (key: string): string => {
      if (node.get(key)?.kind === 'scalar' && !isNull(node.get(key))) return textOf(node.get(key));
      throw new KustardError(
        `the JSON patch's ${verb} lacks ${key}`,
        node,
        didYouMean(key, node.keys) && `Check the spelling of ${key}.`,
      );
    };
    const from = verb === 'move' || verb === 'copy' ? pointer('from') : '';
    return { verb, path: pointer('path'), from, value: node.get('value') ?? nullAt(node), node };
  });
}

function nullAt(place: Node): Scalar {
  return scalarNode({ text: 'null', type: 'null', place });
}

export interface PatchTarget {
  /** The object as messages name it. */
  readonly name: string;
  /** Gets each value before it is put in, with the depth at which it will stand. */
  readonly admit: (value: Node, depth: number) => Node;
}

type Container = MapNode | ListNode;

/** Applies RFC 6902 with kustomize's liberties: `replace` may add a key, and an index may count from the end. */
export function applyOperations(doc: MapNode, operations: readonly Operation[], target: PatchTarget): MapNode {
  return operations.reduce((current, operation) => new Application(operation, target).to(current), doc);
}

class Application {
  constructor(
    private readonly operation: Operation,
    private readonly target: PatchTarget,
  ) {}

  to(doc: MapNode): MapNode {
    const { verb, path, from, value, node } = this.operation;
    switch (verb) {
      case 'test':
        if (sameValue((path ? this.#read(doc, path) : doc) ?? nullAt(node), value)) return doc;
        return this.#refuse(path, 'it has another value there');
      case 'add':
        return this.#put(doc, value, false);
      case 'replace':
        if (path) return this.#put(doc, value, true);
        return value.kind === 'map' ? value : this.#refuse(path, 'the value for a whole object must be a map');
      case 'remove':
        return this.#remove(doc, path);
      default: {
        const taken = this.#read(doc, from) ?? nullAt(node);
        return this.#put(verb === 'move' ? this.#remove(doc, from) : doc, taken, false);
      }
    }
  }

  #read(doc: MapNode, pointer: string): Node | undefined {
    let found: Node | undefined;
    this.#editParent(doc, pointer, (parent, key) => {
      found = parent.kind === 'map' ? parent.get(key) : parent.items[this.#index(pointer, key, parent.items.length)];
      return parent;
    });
    return found;
  }

  #put(doc: MapNode, given: Node, replaces: boolean): MapNode {
    const { path } = this.operation;
    const value = this.target.admit(given, path.split('/').length - 1);
    return this.#editParent(doc, path, (parent, key) => {
      if (parent.kind === 'map') return parent.set(key, value);
      const { items } = parent;
      if (replaces) return parent.withItems(items.with(this.#index(path, key, items.length), value));
      const index = key === '-' ? items.length : this.#index(path, key, items.length, 1);
      return parent.withItems(items.toSpliced(index, 0, value));
    });
  }

  #remove(doc: MapNode, pointer: string): MapNode {
    return this.#editParent(doc, pointer, (parent, key) => {
      if (parent.kind === 'list') {
        return parent.withItems(parent.items.toSpliced(this.#index(pointer, key, parent.items.length), 1));
      }
      return parent.get(key)
        ? parent.delete(key)
        : this.#refuse(pointer, 'it is not there', didYouMean(key, parent.keys));
    });
  }

  #editParent(doc: MapNode, pointer: string, edit: (parent: Container, key: string) => Container): MapNode {
    const parts = pointer.split('/');
    if (parts.length < 2) this.#refuse(pointer, 'a path starts with /');
    const descend = (parent: Container, depth: number): Container => {
      const key = (parts[depth] as string).replaceAll('~1', '/').replaceAll('~0', '~');
      if (depth === parts.length - 1) return edit(parent, key);
      const index = parent.kind === 'list' ? this.#index(pointer, key, parent.items.length) : -1;
      const child = parent.kind === 'list' ? parent.items[index] : parent.get(key);
      if (!child || child.kind === 'scalar') {
        const cause = child && !isNull(child) ? 'holds a single value' : 'is not there';
        const hint = !child && parent.kind === 'map' ? hintForKey(key, parts[depth + 1], parent) : undefined;
        this.#refuse(pointer, `${parts.slice(0, depth + 1).join('/')} ${cause}`, hint);
      }
      const next = descend(child, depth + 1);
      return parent.kind === 'map' ? parent.set(key, next) : parent.map((item, at) => (at === index ? next : item));
    };
    return descend(doc, 1) as MapNode;
  }

  #index(pointer: string, key: string, length: number, spare = 0): number {
    if (!/^[-+]?\d+$/.test(key)) this.#refuse(pointer, `${key} is not an index of the list there`);
    const index = Number(key) < 0 ? Number(key) + length + spare : Number(key);
    if (index < 0 || index >= length + spare)
      this.#refuse(pointer, `the list there has ${length} items, and no index ${key}`);
    return index;
  }

  #refuse(pointer: string, cause: string, hint?: string): never {
    const { verb, node } = this.operation;
    throw new KustardError(`cannot ${verb} ${pointer} in ${this.target.name}: ${cause}`, node, hint);
  }
}

function hintForKey(key: string, next: string | undefined, parent: MapNode): string {
  if (parent.get(`${key}/${next}`)) return 'A slash inside a key is written ~1.';
  return didYouMean(key, parent.keys) ?? 'Add the parent first, or use a strategic merge patch, which makes it.';
}
