import type { MapNode, Node } from '../../yaml/tree.js';
import { attachComments } from './comments.js';
import { readLayout, toWritten, type Written, writtenKey } from './layout.js';
import { printDocument } from './print.js';

export interface RewrittenYaml {
  readonly text: string;
  /** The text has later documents, which kustomize would have dropped. */
  readonly keptDocuments: boolean;
}

/**
 * YAML held in a string, after an edit of its first document. The text feeds name hashes, so it is the one that
 * kustomize prints, to the byte. Later documents follow as they were written.
 */
export function rewriteEmbeddedYaml(originalText: string, originalFirstDocument: Node, edited: Node): RewrittenYaml {
  const layout = readLayout(originalText);
  const comments = attachComments(originalText, layout);
  const first = printDocument(withEdits(layout.root, originalFirstDocument, edited), comments);
  if (!layout.hasLaterDocuments) return { text: first.trim(), keptDocuments: false };
  const lineEnd = first.endsWith('\n') ? '' : '\n';
  return { text: (first + lineEnd + originalText.slice(layout.end)).trim(), keptDocuments: true };
}

function withEdits(written: Written, original: Node | undefined, edited: Node): Written {
  if (edited === original) return written;
  // As in kustomize, a scalar takes only the new text, and keeps its type, style, anchor and comments.
  if (written.kind === 'scalar' && edited.kind === 'scalar') return { ...written, text: edited.text };
  const isEditedCopy = edited.source === original?.source && edited.offset === original?.offset;
  if (isEditedCopy && written.kind === 'map' && original.kind === 'map' && edited.kind === 'map') {
    return { ...written, children: editedEntries(written, original, edited) };
  }
  if (isEditedCopy && written.kind === 'list' && original.kind === 'list' && edited.kind === 'list') {
    const children = edited.items.map((item, index) => {
      const before = written.children[index];
      return before ? withEdits(before, original.items[index], item) : toWritten(item);
    });
    return { ...written, children };
  }
  // Aliases further down may still name the anchor.
  return { ...toWritten(edited), anchor: written.anchor };
}

/** An entry that came through `<<` is written out only if it changed. */
function editedEntries({ children }: Written, original: MapNode, edited: MapNode): Written[] {
  const before = new Map(original.entries());
  const after = new Map(edited.entries());
  const entries: Written[] = [];
  const own = new Set<string>();
  for (let index = 0; index < children.length; index += 2) {
    const [key, value] = [children[index], children[index + 1]] as [Written, Written];
    const now = after.get(key.text);
    own.add(key.text);
    if (now) entries.push(key, withEdits(value, before.get(key.text), now));
    else if (!before.has(key.text)) entries.push(key, value);
  }
  edited.entries().forEach(([key, value], index) => {
    if (!own.has(key) && value !== before.get(key)) entries.push(writtenKey(edited, index), toWritten(value));
  });
  return entries;
}
