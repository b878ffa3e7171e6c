import { KustardError, unlessRefused } from '../../diagnostics/error.js';
import type { Source } from '../../diagnostics/place.js';
import { sameValue } from '../../yaml/equal.js';
import { readDocuments } from '../../yaml/read.js';
import { type MapNode, mapNode, type Node } from '../../yaml/tree.js';
import { isBlock, Layout } from './layout.js';
import { blockEntries, flowValue, type Style } from './render.js';
import { Reviser } from './reviser.js';

/** A kustomization's value. What kustomize passes over stays in the file, for the build to judge. */
export function readForEdit(source: Source): Node {
  const [root] = readDocuments(source, { onSkipped: () => {} });
  return root ?? mapNode([], { source, offset: 0 });
}

/** The text of a file whose value was `before`, changed no more than it takes to be `after`. It is read back to be sure. */
export function rewrite(source: Source, before: MapNode, after: MapNode): string {
  if (sameValue(before, after)) return source.text;
  for (const text of drafts(source.text, before, after)) {
    const value = unlessRefused(() => readForEdit({ ...source, text }));
    if (sameValue(value, after)) return text;
  }
  // A slip such as a stray indent is the likely cause, and this names it.
  readDocuments(source);
  const reason = 'this edit cannot be made without changing more of the file';
  throw new KustardError(reason, { source, offset: 0 }, 'Make it by hand.');
}

/** The ways to write the edit, the gentlest first. */
function* drafts(text: string, before: MapNode, after: MapNode): Generator<string> {
  const missingEnd = text && !/[\r\n]$/.test(text) ? (/\r\n?/.exec(text)?.[0] ?? '\n') : '';
  for (const whole of withLineEnd(text, missingEnd)) {
    const layout = new Layout(whole);
    if (!layout.isValid) return;
    for (const isCautious of [false, true]) {
      const draft = revised(layout, before, after, { ...layout.style, isCautious });
      if (missingEnd) yield draft.replace(/(?:\r\n?|\n)$/, '');
      yield draft;
    }
  }
}

/** A block of text that ends the file without a line end has none in its value, so with one it needs `|-`. */
function* withLineEnd(text: string, missingEnd: string): Generator<string> {
  const whole = text + missingEnd;
  yield whole;
  const start = missingEnd ? new Layout(whole).lastBlockScalar()?.range[0] : undefined;
  if (start !== undefined) yield whole.slice(0, start) + whole.slice(start).replace(/^([|>])\+?(\d?)\+?/, '$1$2-');
}

function revised(layout: Layout, before: MapNode, after: MapNode, style: Style): string {
  const { text, root } = layout;
  const afresh = blockEntries(after, 0, style) || `{}${style.lineEnd}`;
  if (!root) return text + afresh;
  const body = new Reviser(layout, style).revise(root, before, after);
  const fallback = isBlock(root) ? afresh : before.flow ? flowValue(after, style) : afresh.trimEnd();
  return text.slice(0, root.range[0]) + (body ?? fallback) + text.slice(layout.end(root));
}
