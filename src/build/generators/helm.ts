import { KustardError } from '../../yaml/error.js';
import type { Place } from '../../yaml/source.js';
import type { MapNode } from '../../yaml/tree.js';
import type { Scope } from '../scope.js';
import type { Generate } from '../step.js';

/** The charts of a kustomization's `helmCharts` and `helmChartInflationGenerator`. */
export function helmGenerators(scope: Scope): { place: Place; run: Generate }[] {
  const charts = [...scope.fields.list('helmCharts'), ...scope.fields.list('helmChartInflationGenerator')];
  return charts.map((place) => ({ place, run: refuse(place) }));
}

/** A chart from the configuration of a HelmChartInflationGenerator. */
export function helmPluginGenerator(_scope: Scope, config: MapNode): Generate {
  return refuse(config);
}

function refuse(place: Place): never {
  throw new KustardError('this build cannot render Helm charts', place);
}
