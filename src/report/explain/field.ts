import type { BuiltObject } from '../../engine/interfaces/request.js';
import { hide } from '../../secrets/mask.js';
import { sameValue } from '../../yaml/equal.js';
import type { Node } from '../../yaml/tree.js';
import { changeLines, type Line } from '../fields/lines.js';
import { objectName, showObject } from '../fields/objects.js';
import { showPath, type ValuePath, valueAt } from '../fields/paths.js';
import { placesOf, type Write, writesTo } from './history.js';

/** Each write to one field, oldest first. */
export function explainField(object: BuiltObject, path: ValuePath, versions: readonly Node[]): Line[] {
  const title = `${showObject(objectName(hide(object.doc)))} ${showPath(path, ...versions)}`;
  const writes = writesTo(object, path);
  const final = valueAt(object.doc, path);
  const lines = writes.flatMap((write, index) => writeLines(write, index + 1, path, final));
  return [[[title, 'heading']], ...lines, ...(final ? [] : [[['The field is not in the output.', 'alert']] as const])];
}

function writeLines(
  { cause, changes, values }: Write,
  number: number,
  field: ValuePath,
  final: Node | undefined,
): Line[] {
  const [main, other] = placesOf(cause, changes.length === 1 ? changes[0]?.after : undefined);
  const heading: Line = [
    [`${number}. ${cause.step}`, 'alert'],
    [main && `  ${main}`, 'plain'],
    [other && `  (${other})`, 'note'],
  ];
  const lines = changes.flatMap(({ path, before, after, reordered }): Line[] => {
    const below = showPath(path.slice(field.length), ...values, final) + (reordered ? ' (order)' : '');
    const [old, now] = [before && hide(before), after && hide(after)];
    const indent = below ? '    ' : '  ';
    const shown = sameValue(before, after)
      ? [[[` ${indent}the same value again`, 'note']] as const]
      : changeLines(old, now, indent);
    return below ? [[[`   ${below.trim()}`, 'plain']], ...shown] : shown;
  });
  return [heading, ...lines];
}
