import { groupBy } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { type Node, type Scalar, textOf } from '../../yaml/tree.js';
import { field } from '../kustomization/field-names.js';
import type { KustomizationFields } from '../kustomization/load.js';
import { OPTIONAL } from '../kustomization/settings.js';

/** The lists whose entries can be optional, and the field by which an entry goes. */
const NAMED_BY = { patches: 'path', patchesJson6902: 'path', images: 'name', imageTags: 'name' } as const;

/** The entries that the annotation lists: by a patch's path, an image's name, or a position such as `patches[0]`. */
export function optionalEntries(fields: KustomizationFields, annotation: Scalar): Set<Node> {
  const named = (Object.keys(NAMED_BY) as (keyof typeof NAMED_BY)[]).flatMap((list) =>
    fields.list(list).flatMap((entry, index) => [
      { name: `${list}[${index}]`, entry },
      { name: textOf(field(entry, NAMED_BY[list])), entry },
    ]),
  );
  const byName = groupBy(named, ({ name }) => name);
  const entries = annotation.text
    .split(/[,\n]/)
    .map((name) => name.trim())
    .filter(Boolean)
    .flatMap((name) => {
      const found = byName.get(name);
      if (found) return found.map(({ entry }) => entry);
      const hint =
        didYouMean(name, byName.keys()) ?? "Give a patch's path, an image's name, or a position such as patches[0].";
      throw new KustardError(
        `${OPTIONAL} names ${name}, which is no patch or image of this kustomization`,
        annotation,
        hint,
      );
    });
  return new Set(entries);
}
