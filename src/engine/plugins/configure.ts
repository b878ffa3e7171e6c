import { KustardError } from '../../diagnostics/error.js';
import { didYouMean } from '../../diagnostics/suggest.js';
import { apiVersionOf } from '../../kubernetes/identity.js';
import { throughJson } from '../../quirks/retype.js';
import type { Origin } from '../../resource/origin.js';
import type { Resource } from '../../resource/resource.js';
import type { MapNode } from '../../yaml/tree.js';
import type { Scope } from '../scope/scope.js';
import type { Generate, Step, Transform } from '../scope/step.js';
import { BUILTIN_GENERATORS, BUILTIN_TRANSFORMERS } from './builtin.js';
import { externalGenerator, externalTransformer } from './external.js';
import { validating } from './validator.js';

function originOf({ state: { origin }, id }: Resource): Origin[] {
  if (!origin) return [];
  const configuredBy = { apiVersion: apiVersionOf(id), kind: id.kind, name: id.name, namespace: id.namespace };
  return [{ repo: origin.repo, ref: origin.ref, configuredIn: origin.path, configuredBy }];
}

function configure<Run>(
  scope: Scope,
  config: Resource,
  role: string,
  builtins: ReadonlyMap<string, (scope: Scope, config: MapNode) => Run>,
  external: (scope: Scope, config: Resource) => Run,
): Step<Run> {
  const { id, doc } = config;
  const step = (run: Run): Step<Run> => ({ run, place: doc, origins: originOf(config) });
  if (apiVersionOf(id) !== 'builtin') return step(external(scope, config));
  const builtin = builtins.get(id.kind);
  if (!builtin)
    throw new KustardError(
      `${id.kind} is not a built-in ${role}`,
      doc.placeOf('kind'),
      didYouMean(id.kind, builtins.keys()),
    );
  return step(builtin(scope, scope.settings.compat ? throughJson(doc, { compat: true }) : doc));
}

export function pluginGenerator(scope: Scope, config: Resource): Step<Generate> {
  return configure(scope, config, 'generator', BUILTIN_GENERATORS, externalGenerator);
}

export function pluginTransformer(scope: Scope, config: Resource): Step<Transform> {
  return configure(scope, config, 'transformer', BUILTIN_TRANSFORMERS, externalTransformer);
}

export function pluginValidator(scope: Scope, config: Resource): Step<Transform> {
  const external = (): Transform => externalTransformer(scope, config, true);
  return validating(configure(scope, config, 'transformer', BUILTIN_TRANSFORMERS, external));
}
