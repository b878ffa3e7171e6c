import { type FieldSpec, fieldSpec } from '../../kubernetes/fields/field-spec.js';
import { fitsGvk, type Gvk } from '../../kubernetes/identity.js';
import { overwrite } from '../../resource/overwrite.js';
import { editField } from '../../resource/paths/edit-field.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { type Node, Scalar } from '../../yaml/tree.js';
import type { Scope } from '../scope/scope.js';
import { singleValue } from './single-value.js';

const GENERATE_NAME = fieldSpec({}, 'metadata/generateName');

/** The names of these kinds have a meaning of their own. */
function keepsName({ group, kind }: Gvk): boolean {
  return (
    kind === 'CustomResourceDefinition' ||
    kind === 'Namespace' ||
    (kind === 'APIService' && group === 'apiregistration.k8s.io')
  );
}

/** `namePrefix` and `nameSuffix`. */
export function addAffix(
  { build: { sharedLabels } }: Scope,
  side: 'prefixes' | 'suffixes',
  affix: Scalar,
  specs: readonly FieldSpec[],
): (set: ResourceSet) => void {
  const cause = { step: 'rename', place: affix } as const;
  const shift = side === 'prefixes' ? affix.text.length : 0;
  const extend = (node: Node | undefined): Node => {
    const old = singleValue(node, side === 'prefixes' ? 'a prefix' : 'a suffix');
    const text = old?.text ?? '';
    const next = overwrite(old, side === 'prefixes' ? affix.text + text : text + affix.text, affix, 'loose');
    const links = old?.links?.map((link) => ({ ...link, start: link.start + shift, end: link.end + shift }));
    return links ? new Scalar(next.text, 'string', next.style, next.source, next.offset, next.typing, links) : next;
  };
  return (set) => {
    for (const resource of set) {
      const { originalId } = resource;
      if (keepsName(originalId)) continue;
      for (const spec of specs) {
        if (!fitsGvk(originalId, spec)) continue;
        const isName = spec.path === 'metadata/name';
        if (isName && affix.text) {
          resource[side] = [...resource[side], affix.text];
          resource.remember();
        }
        const field = isName && resource.nameField === 'generateName' ? GENERATE_NAME : spec;
        if (fitsGvk(resource.id, spec))
          set.update(
            resource,
            sharedLabels.settle(editField(resource.doc, field, true, sharedLabels.reaching(extend))),
            cause,
          );
      }
    }
  };
}
