import { type FieldSpec, fieldSpec } from '../../kubernetes/fields/field-spec.js';
import { fitsGvk, type Gvk } from '../../kubernetes/identity.js';
import type { TextChange } from '../../resource/draft.js';
import type { ResourceSet } from '../../resource/resource-set.js';
import { joinTexts } from '../../resource/text.js';
import type { Scalar } from '../../yaml/tree.js';
import type { Scope } from '../scope/scope.js';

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
  scope: Scope,
  side: 'prefixes' | 'suffixes',
  affix: Scalar,
  specs: readonly FieldSpec[],
): (set: ResourceSet) => void {
  const cause = { step: 'rename', place: affix } as const;
  const extend: TextChange = (old) => joinTexts(side === 'prefixes' ? [affix, old] : [old, affix], affix);
  return (set) => {
    for (const resource of set) {
      const { originalId } = resource;
      if (keepsName(originalId)) continue;
      for (const spec of specs) {
        if (!fitsGvk(originalId, spec)) continue;
        const isName = spec.path === 'metadata/name';
        if (isName && affix.text) {
          resource.note({ [side]: [...resource.state[side], affix.text] });
          resource.remember();
        }
        const field = isName && resource.nameField === 'generateName' ? GENERATE_NAME : spec;
        scope.write(set, resource, cause, (draft) => draft.setText([field], extend));
      }
    }
  };
}
