import { asMap, itemsAt, mapAt, scalarAt, switchAt } from '../../argocd/source/values.js';
import { KustardError } from '../../diagnostics/error.js';
import { metadataText, setAt } from '../../resource/metadata.js';
import { itemsOf, listNode, type MapNode, mapNode, nodeAt, stringNode } from '../../yaml/tree.js';
import { OutOfReach } from '../application.js';
import type { WorkspaceOptions } from '../workspace.js';
import { generate, kindsOf, namesNoGenerator } from './generators/generate.js';
import { asApplication } from './shape.js';
import { type Parameters, Substitution } from './substitution.js';
import { withDefaults, withPatch } from './template.js';

export interface Expansion {
  readonly docs: readonly MapNode[];
  /** Why some Applications are not among them. */
  readonly problems: readonly KustardError[];
}

const FINALIZER = 'resources-finalizer.argocd.argoproj.io';

/**
 * The Applications that Argo CD generates from a set. A fault in any generator or template is thrown, as Argo CD then
 * generates none. What only cannot be done offline leaves out no more than it must.
 */
export async function expandSet(set: MapNode, workspace: WorkspaceOptions): Promise<Expansion> {
  const spec = mapAt(set, 'spec');
  const shared = mapAt(spec, 'template');
  if (!shared) throw new KustardError('the ApplicationSet has no spec.template', set);
  const substitution = new Substitution(spec);
  const docs: MapNode[] = [];
  const problems = new Map<unknown, KustardError>();
  const note = (error: unknown): [] => {
    if (!(error instanceof OutOfReach)) throw error;
    problems.set(error.message, error);
    return [];
  };

  for (const entry of itemsAt(spec, 'generators').map((item) => asMap(item, 'a generator'))) {
    const kinds = kindsOf(entry);
    // Argo CD passes over such an entry, and goes on with the others.
    if (kinds.length === 0) problems.set(entry, namesNoGenerator(entry));
    for (const kind of kinds) {
      const own = mapAt(mapAt(entry, kind), 'template') ?? mapNode();
      const template = withDefaults(asApplication(own), asApplication(shared));
      for (const parameters of await generate(entry, kind, { workspace, substitution }).catch(note)) {
        try {
          const doc = applicationFor(set, template, parameters, substitution);
          if (!metadataText(doc, 'name'))
            throw new KustardError('the template gives an Application without a name', template);
          docs.push(doc);
        } catch (error) {
          note(error);
        }
      }
    }
  }
  return { docs, problems: [...problems.values()] };
}

function applicationFor(set: MapNode, template: MapNode, parameters: Parameters, substitution: Substitution): MapNode {
  const spec = set.get('spec');
  let app = parameters.size > 0 ? substitution.tree(template, parameters) : template;
  const keepsResources = switchAt(mapAt(spec, 'syncPolicy'), 'preserveResourcesOnDeletion');
  if (parameters.size > 0 && !keepsResources && itemsOf(nodeAt(app, 'metadata', 'finalizers')).length === 0) {
    app = setAt(app, ['metadata', 'finalizers'], listNode([stringNode(FINALIZER, template)], template));
  }
  const patch = scalarAt(spec, 'templatePatch');
  if (patch) {
    const text = substitution.text(patch, parameters);
    substitution.spend(text.length / 4, patch);
    app = asApplication(withPatch(app, text, patch));
  }
  app = setAt(app, ['metadata', 'namespace'], nodeAt(set, 'metadata', 'namespace'));
  const type = [
    ['apiVersion', stringNode('argoproj.io/v1alpha1', template)],
    ['kind', stringNode('Application', template)],
  ] as const;
  return mapNode([...type, ...app.entries()], template);
}
