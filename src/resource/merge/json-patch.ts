import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { sameValue } from '../../yaml/equal.js';
import { isNull, type ListNode, type MapNode, type Node, type Scalar, scalarNode, textOf } from '../../yaml/tree.js';
import { openKeys } from '../secrecy.js';
import { closed, type Editable, type OpenList, OpenMap, opened } from './open-tree.js';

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
  /** Gets each value before it is put in, with the steps of the path at which it will stand. */
  readonly admit: (value: Node, steps: readonly string[]) => Node;
}

/** Applies RFC 6902 with kustomize's liberties: `replace` may add a key, and an index may count from the end. */
export function applyOperations(doc: MapNode, operations: readonly Operation[], target: PatchTarget): MapNode {
  let root = new OpenMap(doc);
  for (const operation of operations) root = new Application(operation, target, root).run();
  return closed(root) as MapNode;
}

class Application {
  constructor(
    private readonly operation: Operation,
    private readonly target: PatchTarget,
    private readonly root: OpenMap,
  ) {}

  run(): OpenMap {
    const { verb, path, from, value, node } = this.operation;
    if (verb === 'replace' && !path) {
      return value.kind === 'map'
        ? new OpenMap(value)
        : this.#refuse(path, 'the value for a whole object must be a map');
    }
    if (verb === 'add' || verb === 'replace') this.#put(value, verb === 'replace');
    else if (verb === 'remove') this.#remove(path);
    else if (verb === 'test') {
      const found = path ? this.#read(path) : closed(this.root);
      if (!sameValue(found ?? nullAt(node), value)) this.#refuse(path, 'it has another value there');
    } else {
      const taken = this.#read(from) ?? nullAt(node);
      if (verb === 'move') this.#remove(from);
      this.#put(taken, false);
    }
    return this.root;
  }

  #read(pointer: string): Node | undefined {
    const [parent, key] = this.#parentOf(pointer);
    const found =
      parent.kind === 'open map'
        ? parent.entries.get(key)
        : parent.items[this.#index(pointer, key, parent.items.length)];
    return found && closed(found);
  }

  #put(given: Node, replaces: boolean): void {
    const { path } = this.operation;
    const value = this.target.admit(given, path.split('/').slice(1));
    const [parent, key] = this.#parentOf(path);
    if (parent.kind === 'open map') parent.entries.set(key, value);
    else if (replaces) parent.items[this.#index(path, key, parent.items.length)] = value;
    else if (key === '-') parent.items.push(value);
    else parent.items.splice(this.#index(path, key, parent.items.length, 1), 0, value);
  }

  #remove(pointer: string): void {
    const [parent, key] = this.#parentOf(pointer);
    if (parent.kind === 'open list') parent.items.splice(this.#index(pointer, key, parent.items.length), 1);
    else if (!parent.entries.delete(key))
      this.#refuse(pointer, 'it is not there', didYouMean(key, openKeys(closed(parent) as MapNode)));
  }

  /** The map or the list that holds what a pointer names, and the key in it. */
  #parentOf(pointer: string): [OpenMap | OpenList, string] {
    const parts = pointer.split('/');
    if (parts.length < 2) this.#refuse(pointer, 'a path starts with /');
    let parent: OpenMap | OpenList = this.root;
    for (let depth = 1; ; depth++) {
      const key = (parts[depth] as string).replaceAll('~1', '/').replaceAll('~0', '~');
      if (depth === parts.length - 1) return [parent, key];
      const index = parent.kind === 'open list' ? this.#index(pointer, key, parent.items.length) : -1;
      const child: Editable | undefined = parent.kind === 'open list' ? parent.items[index] : parent.entries.get(key);
      const next: OpenMap | OpenList | undefined = opened(child);
      if (!next) {
        const cause = child?.kind === 'scalar' && !isNull(child) ? 'holds a single value' : 'is not there';
        const hint = !child && parent.kind === 'open map' ? hintForKey(key, parts[depth + 1], parent) : undefined;
        this.#refuse(pointer, `${parts.slice(0, depth + 1).join('/')} ${cause}`, hint);
      }
      if (parent.kind === 'open list') parent.items[index] = next;
      else parent.entries.set(key, next);
      parent = next;
    }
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

function hintForKey(key: string, next: string | undefined, map: OpenMap): string {
  if (map.entries.has(`${key}/${next}`)) return 'A slash inside a key is written ~1.';
  return (
    didYouMean(key, openKeys(closed(map) as MapNode)) ??
    'Add the parent first, or use a strategic merge patch, which makes it.'
  );
}
