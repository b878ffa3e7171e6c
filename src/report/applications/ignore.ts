import { type Application, specText } from '../../applications/application.js';
import { greedyGlob } from '../../applications/patterns.js';
import { groupBy } from '../../collections/groups.js';
import { showPlace } from '../../diagnostics/place.js';
import { itemsOf, type Node, nodeAt, textOf } from '../../yaml/tree.js';
import type { Difference } from '../compare/differences.js';
import { fieldChanges } from '../fields/changes.js';
import { type ObjectName, objectName } from '../fields/objects.js';
import { readJqPath } from './jq-path.js';

type Keys = readonly (string | number)[];

/** An Application's `ignoreDifferences`. `managedFieldsManagers` needs the live object, and hides nothing here. */
export class IgnoredFields {
  /** About the expressions that could not be followed. Their fields are shown. */
  readonly notes = new Set<string>();

  constructor(private readonly app: Application) {}

  /** As Argo CD does, it removes the fields from both sides, and compares what is left. */
  apply(found: readonly Difference[]): Difference[] {
    const rules = itemsOf(nodeAt(this.app.doc, 'spec', 'ignoreDifferences'));
    return found.flatMap((difference) => {
      const { before, after } = difference;
      const own = before && after ? rules.filter((rule) => this.#covers(rule, objectName(after.doc))) : [];
      if (!before || !after || !own.length) return difference;
      const [old, now] = [before.doc, after.doc].map((doc) =>
        own.reduce((rest: Node, rule) => this.#without(rest, rule), doc),
      );
      const changes = fieldChanges(old, now);
      return changes.length ? { before, after, changes } : [];
    });
  }

  #covers(rule: Node, object: ObjectName): boolean {
    const text = (key: string): string => textOf(nodeAt(rule, key));
    const namespace = object.namespace || specText(this.app, 'destination', 'namespace');
    return (
      greedyGlob(text('group'), rule)(object.group) &&
      greedyGlob(text('kind'), rule)(object.kind) &&
      ['', object.name].includes(text('name')) &&
      ['', namespace].includes(text('namespace'))
    );
  }

  #without(doc: Node, rule: Node): Node {
    const pointers = itemsOf(nodeAt(rule, 'jsonPointers')).flatMap((pointer) => {
      const [start, ...keys] = textOf(pointer).split('/');
      return start ? [] : [keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))];
    });
    // Removing a list's item moves the later ones, so then the pointers take turns.
    const endsInIndex = (keys: readonly string[]): boolean => /^\d+$/.test(keys.at(-1) ?? '');
    const passes = pointers.some(endsInIndex) ? pointers.map((keys) => [keys]) : [pointers];
    let rest = passes.reduce(withoutPaths, doc);
    for (const expression of itemsOf(nodeAt(rule, 'jqPathExpressions'))) {
      const find = readJqPath(textOf(expression));
      if (find)
        rest = withoutPaths(
          rest,
          find(rest).map(({ path }) => path),
        );
      else this.notes.add(`${showPlace(expression)}: kustard cannot follow this jq expression, so it hides nothing`);
    }
    return rest;
  }
}

/** A map or a list that this leaves empty goes too: otherwise an ignored field's arrival would show as `{}`. */
function withoutPaths(node: Node, paths: readonly Keys[]): Node {
  if (node.kind === 'scalar') return node;
  const below = groupBy(
    paths.filter((path) => path.length),
    (path) => String(path[0]),
  );
  const left = (value: Node, key: string | number): Node[] => {
    const rests = below.get(String(key))?.map((path) => path.slice(1));
    if (!rests) return [value];
    if (rests.some((rest) => !rest.length)) return [];
    const kept = withoutPaths(value, rests);
    return typeof key === 'string' && kept.kind !== 'scalar' && !(kept.kind === 'map' ? kept.keys : kept.items).length
      ? []
      : [kept];
  };
  if (node.kind === 'list') return node.withItems(node.items.flatMap(left));
  const entries = node.entries().flatMap(([key, value]) => left(value, key).map((kept) => [key, kept] as const));
  return node.withEntries(
    entries.map(([key]) => key),
    entries.map(([, value]) => value),
  );
}
