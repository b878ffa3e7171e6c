import type { Place } from '../../diagnostics/place.js';
import { EMPTY_CONFIG, type FieldConfig, mergeConfigs } from '../../kubernetes/fields/field-config.js';
import type { Resource } from '../../resource/resource.js';
import { ResourceSet } from '../../resource/resource-set.js';
import type { MapNode, Node, Scalar } from '../../yaml/tree.js';
import { declareVars, mergeVars, type Vars } from '../finish/vars.js';
import { type Absorption, absorb, absorbLate, nothingToMerge } from '../generators/absorb.js';
import { blame } from '../load/context.js';
import { objectsIn } from '../load/objects.js';
import { type OpenFile, readInline } from '../load/read-file.js';
import { pluginGenerator, pluginTransformer, pluginValidator } from '../plugins/configure.js';
import { adoptBuildAnnotations } from '../scope/build-annotations.js';
import { loadSchema, withOwnConfig } from '../scope/configurations.js';
import { fillPluginConfiguration, isInline } from '../scope/fill-configuration.js';
import type { Scope } from '../scope/scope.js';
import type { Step, Transform } from '../scope/step.js';
import { optsOut, substitute } from '../scope/substitute.js';
import { type Included, type Includes, include } from './includes.js';
import { learnCrds } from './learn-crds.js';
import { generatorSteps, transformerSteps } from './standard-steps.js';

/** What a kustomization hands to the one that includes it. A component works on its host's. */
export interface Accumulation {
  readonly set: ResourceSet;
  config: FieldConfig;
  readonly vars: Vars;
}

export function emptyAccumulation(): Accumulation {
  return { set: new ResourceSet(), config: EMPTY_CONFIG, vars: new Map() };
}

/** Whether files hold objects, or the configurations of plugins. */
type Contents = 'objects' | 'configurations';

/** Runs one kustomization, in kustomize's order of steps. */
export async function accumulate(
  includes: Includes,
  into: Accumulation,
  contents: Contents = 'objects',
): Promise<Accumulation> {
  const { scope, resources, components } = includes;
  if (scope.settings['crd-aware']) await learnCrds(includes);
  await loadSchema(scope);
  await addResources(scope, resources, into, contents);
  into.config = await withOwnConfig(scope, into.config);

  const pluginGenerators = (await configurations(scope, 'generators')).map((config) => pluginGenerator(scope, config));
  let waiting: Absorption[] = [];
  for (const { run, place, origins } of [...generatorSteps(scope), ...pluginGenerators]) {
    await attempt(scope, place, async () => {
      for (const generated of await run(into.set)) {
        const absorption = { generated, place, origin: origins[0] };
        if (!absorb(scope, into.set, absorption)) waiting.push(absorption);
      }
    });
  }
  // What a generator merges into may come from a later one, such as a chart, or from a component.
  waiting = waiting.filter((absorption) => !absorbLate(scope, into.set, absorption));

  for (const { entry, target } of components) {
    await attempt(scope, entry, async () => {
      await accumulate((await target) as Includes, into, contents);
      // kustomize collects the field specs anew here, which drops some that overlap.
      into.config = mergeConfigs(EMPTY_CONFIG, into.config, entry);
    });
  }
  for (const absorption of waiting)
    if (!absorbLate(scope, into.set, absorption)) throw nothingToMerge(scope, into.set, absorption);

  const pluginTransformers = (await configurations(scope, 'transformers')).map((config) =>
    pluginTransformer(scope, config),
  );
  for (const step of [...transformerSteps(scope, into.config), ...pluginTransformers])
    await transform(scope, into.set, step);
  for (const config of await configurations(scope, 'validators')) {
    await transform(scope, into.set, pluginValidator(scope, config));
  }
  declareVars(scope, into.set, into.vars);
  return into;
}

async function attempt(scope: Scope, entry: Place, work: () => unknown): Promise<void> {
  try {
    scope.build.checkpoint(entry);
    await work();
  } catch (error) {
    throw blame(error, entry);
  }
}

async function transform(scope: Scope, set: ResourceSet, { run, place, origins }: Step<Transform>): Promise<void> {
  await attempt(scope, place, () => run(set));
  for (const origin of origins) {
    for (const resource of set) {
      const { state } = resource;
      resource.note(state.origin ? { transformations: { origin, earlier: state.transformations } } : { origin });
    }
  }
  if (origins.length === 0) return;
  // kustomize records each step in the annotations, and so sets them all anew.
  for (const resource of set) {
    scope.write(set, resource, { step: 'output', place }, (draft) => {
      draft.setPairsAnew('annotations');
    });
  }
}

async function addResources(
  scope: Scope,
  included: readonly Included[],
  into: Accumulation,
  contents: Contents,
): Promise<void> {
  for (const { entry, target } of included) {
    await attempt(scope, entry, async () => {
      const found: OpenFile | Includes = await target;
      if (!('scope' in found)) return addObjects(scope, found.documents('objects'), entry, entry.text, into, contents);
      const base = await accumulate(found, emptyAccumulation(), contents);
      for (const resource of base.set) into.set.add(resource);
      into.config = mergeConfigs(into.config, base.config, entry);
      mergeVars(into.vars, base.vars);
    });
  }
}

function addObjects(
  scope: Scope,
  documents: readonly Node[],
  entry: Scalar,
  path: string,
  { set }: Accumulation,
  contents: Contents,
): void {
  const filled = ({ doc, id }: Resource): MapNode => {
    if (!scope.settings.substitute || optsOut(doc)) return doc;
    return contents === 'objects' ? substitute(scope.build, doc, id) : fillPluginConfiguration(scope.build, doc);
  };
  for (const doc of objectsIn(documents, scope.settings)) {
    const resource = scope.newResource(doc, { step: 'resource', place: entry });
    if (scope.origin) resource.note({ origin: scope.originOf(path) });
    adoptBuildAnnotations(resource);
    const next = filled(resource);
    // Variables may give the object its name, so it joins the set only when they are filled.
    if (next !== resource.doc) resource.revise(next, { step: 'substitute', place: doc });
    set.add(resource);
  }
}

/** The plugin configurations of a field. Those written inline come first, and a folder is built like a base. */
async function configurations(scope: Scope, field: 'generators' | 'transformers' | 'validators'): Promise<Resource[]> {
  const entries = scope.fields.scalars(field);
  if (entries.length === 0) return [];
  const into = emptyAccumulation();
  const isPath = (entry: Scalar): boolean => entry.text.trim() !== '' && !isInline(entry);
  for (const entry of entries.filter((one) => !isPath(one))) {
    addObjects(
      scope,
      readInline(scope.build, entry, 'objects'),
      entry,
      scope.kustomization.fileName,
      into,
      'configurations',
    );
  }
  await addResources(scope, include(scope, entries.filter(isPath), 'resources'), into, 'configurations');
  return [...into.set];
}
