import { unlessRefused } from '../diagnostics/error.js';
import type { Place, Source } from '../diagnostics/place.js';
import { readDocuments } from '../yaml/read.js';
import { itemsOf, type MapNode, type Node, nodeAt, textOf } from '../yaml/tree.js';
import { scalarsIn } from './history.js';

interface Stretch {
  readonly start: number;
  readonly end: number;
  readonly holds: 'secret' | 'config' | 'replacement from a Secret' | 'replacement from any kind';
  /** The name that a replacement's source gives. */
  readonly name?: string;
}

/** Tells from the files where a copied value came from. That also finds local Secrets, which are in no output. */
export class SecretSources {
  private readonly stretchesOf = new Map<Source, Stretch[]>();

  /** `openNames` are those that only objects other than Secrets have had. */
  constructor(private readonly openNames: ReadonlySet<string>) {}

  /** Whether a value that the entry at `cause` copied is a Secret's. When the files leave it open, it is. */
  copiedFromSecret(value: Place, cause: Place): boolean {
    const [origin, entry] = [this.stretchAt(value), this.stretchAt(cause)];
    if (origin?.holds === 'secret' || entry?.holds === 'replacement from a Secret') return true;
    return (
      entry?.holds === 'replacement from any kind' &&
      origin?.holds !== 'config' &&
      !this.openNames.has(entry.name ?? '')
    );
  }

  private stretchAt({ source, offset }: Place): Stretch | undefined {
    if (!source) return undefined;
    const stretches = this.stretchesOf.get(source) ?? documentsOf(source).flatMap(stretchesIn);
    this.stretchesOf.set(source, stretches);
    return stretches.find(({ start, end }) => start <= offset && offset <= end);
  }
}

/** A generator's file need not be YAML. */
function documentsOf(source: Source): Node[] {
  return unlessRefused(() => readDocuments(source)) ?? [];
}

function stretchesIn(node: Node): Stretch[] {
  if (node.kind === 'scalar') return [];
  if (node.kind === 'list') return node.items.flatMap(stretchesIn);
  return [...ownStretches(node), ...node.values.flatMap(stretchesIn)];
}

function ownStretches(map: MapNode): Stretch[] {
  const over = (node: Node | undefined, holds: Stretch['holds'], name?: string): Stretch[] => {
    if (!node) return [];
    const end = scalarsIn(node).reduce((last, scalar) => Math.max(last, scalar.offset), node.offset);
    return [{ start: node.offset, end, holds, name }];
  };
  const ofSource = (key: string): string => textOf(nodeAt(map, 'source', key));
  if (/^\.?(data|stringData)\b/.test(ofSource('fieldPath'))) {
    if (!ofSource('kind')) return over(map, 'replacement from any kind', ofSource('name'));
    return ofSource('kind') === 'Secret' ? over(map, 'replacement from a Secret') : [];
  }
  const kind = textOf(map.get('kind'));
  const secrets = kind === 'Secret' ? [map.get('data'), map.get('stringData')] : [];
  const literals = itemsOf(map.get('secretGenerator')).map((entry) => nodeAt(entry, 'literals'));
  return [
    ...[...secrets, ...literals].flatMap((node) => over(node, 'secret')),
    ...over(kind === 'ConfigMap' ? map.get('data') : map.get('configMapGenerator'), 'config'),
  ];
}
