/** Argo CD reads YAML 1.1, and turns it into JSON at once. */
import type { Source } from '../../diagnostics/place.js';
import { type ReadOptions, TreeBuilder } from '../../yaml/read/builder.js';
import { splitDocuments } from '../../yaml/read/stream.js';
import { readDocument } from '../../yaml/read.js';
import { canonicalText, resolvePlain } from '../../yaml/scalars.js';
import { isNull, type MapNode, type Node, scalarNode } from '../../yaml/tree.js';

const BOOLEANS = new Map([
  ...['y', 'Y', 'yes', 'Yes', 'YES', 'on', 'On', 'ON'].map((word) => [word, 'true'] as const),
  ...['n', 'N', 'no', 'No', 'NO', 'off', 'Off', 'OFF'].map((word) => [word, 'false'] as const),
]);

/** A tag says what quotes say: `!!str yes` is text. */
class TagKeeper extends TreeBuilder {
  override tagged(node: Node, tag: string | undefined): Node {
    const value = super.tagged(node, tag);
    return tag !== undefined && value.kind === 'scalar' ? value.with({ typing: 'quoted' }) : value;
  }
}

/** A text's documents one by one, as Argo CD reads them: a bare `yes` is true, and the last of a repeated key wins. */
export function* readAsArgoCd(source: Source, options: ReadOptions = {}): Generator<Node> {
  const builder = new TagKeeper(source, { onSkipped: () => {}, ...options });
  for (const document of splitDocuments(builder)) {
    const node = readDocument(document, builder);
    builder.endDocument();
    if (!isNull(node)) yield retyped(node);
  }
}

function retyped(node: Node): Node {
  if (node.kind === 'list') return node.map(retyped);
  if (node.kind === 'map') return withJsonKeys(node.map(retyped));
  if (node.type === 'timestamp') return node.with({ type: 'string' });
  const boolean = node.type === 'string' && node.typing !== 'quoted' && BOOLEANS.get(node.text);
  return boolean ? node.with({ text: boolean, type: 'bool' }) : node;
}

function withJsonKeys(map: MapNode): MapNode {
  const keys = map.keys.map((key) => (map.quotedKeys?.has(key) ? key : jsonKey(key)));
  if (keys.every((key, index) => key === map.keys[index])) return map;
  const entries = new Map(keys.map((key, index) => [key, map.values[index] as Node]));
  return map.withEntries([...entries.keys()], [...entries.values()]);
}

/** A key is read as a value, and then written as text: `on` becomes `true`, and `0x10` becomes `16`. */
function jsonKey(text: string): string {
  const type = resolvePlain(text);
  if (type === 'bool' || type === 'int' || type === 'float') return canonicalText(scalarNode({ text, type }));
  return BOOLEANS.get(text) ?? text;
}
