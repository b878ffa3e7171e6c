/** The three ways to ask for a chart, each read into one form. */
import { type MapNode, mapNode, type Scalar } from '../../yaml/tree.js';
import { Fields, refuseUnknown } from '../kustomization/fields.js';
import type { Scope } from '../scope/scope.js';

const CHART_FIELDS = [
  ...(['name', 'version', 'repo', 'devel', 'releaseName', 'nameTemplate', 'namespace'] as const),
  ...(['valuesFile', 'valuesInline', 'valuesMerge', 'additionalValuesFiles'] as const),
  ...(['includeCRDs', 'skipHooks', 'skipTests', 'apiVersions', 'kubeVersion', 'debug'] as const),
];
const GLOBAL_FIELDS = ['chartHome', 'configHome'] as const;

/** The fields of `helmChartInflationGenerator`, and what `helmCharts` calls them. */
const OLD_NAMES = [
  ['chartName', 'name'],
  ['chartVersion', 'version'],
  ['chartRepoUrl', 'repo'],
  ['values', 'valuesFile'],
  ['valuesLocal', 'valuesInline'],
  ['valuesMerge', 'valuesMerge'],
  ['releaseName', 'releaseName'],
] as const;
const OLD_IGNORED = ['chartRepoName', 'helmBin', 'releaseNamespace', 'extraArgs'] as const;
const OLD_FIELDS = [...OLD_NAMES.map(([old]) => old), ...OLD_IGNORED, 'chartHome', 'helmHome'] as const;

export type ChartFields = Pick<Fields<(typeof CHART_FIELDS)[number]>, keyof Fields>;

export interface ChartEntry {
  readonly fields: ChartFields;
  readonly chartHome: Scalar;
  readonly configHome: Scalar;
  /** For a chart that names no namespace. */
  readonly inheritedNamespace: string;
}

export function chartEntries(scope: Scope): ChartEntry[] {
  const { fields } = scope;
  const globals = fields.child('helmGlobals', GLOBAL_FIELDS);
  const old = fields.children('helmChartInflationGenerator', OLD_FIELDS);
  // Without helmGlobals, the last old entry that names a folder names it for all.
  const folder = (name: (typeof GLOBAL_FIELDS)[number], oldName: 'chartHome' | 'helmHome'): Scalar => {
    const last = fields.get('helmGlobals') ? undefined : old.findLast((entry) => entry.text(oldName));
    return last?.scalar(oldName) ?? globals.scalar(name);
  };
  const charts = [...fields.children('helmCharts', CHART_FIELDS), ...old.map((entry) => modernised(scope, entry))];
  return charts.map((chart) => ({
    fields: chart,
    chartHome: folder('chartHome', 'chartHome'),
    configHome: folder('configHome', 'helmHome'),
    inheritedNamespace: scope.helmNamespace,
  }));
}

function modernised({ build }: Scope, old: Fields<(typeof OLD_FIELDS)[number]>): ChartFields {
  for (const name of OLD_IGNORED.filter((field) => old.get(field))) {
    build.warn({ code: 'skipped', message: `${name} has no effect, in kustomize either`, place: old.place(name) });
  }
  const entries = OLD_NAMES.flatMap(([was, name]) => {
    const value = old.get(was);
    return value ? [[name, value] as const] : [];
  });
  return new Fields(mapNode(entries, old.node), CHART_FIELDS, 'a chart', refuseUnknown);
}

export function configuredChart(scope: Scope, config: MapNode): ChartEntry {
  const known = ['apiVersion', 'kind', 'metadata', ...CHART_FIELDS, ...GLOBAL_FIELDS] as const;
  const fields = new Fields(config, known, 'a HelmChartInflationGenerator', scope.onUnknownField);
  return {
    fields,
    chartHome: fields.scalar('chartHome'),
    configHome: fields.scalar('configHome'),
    inheritedNamespace: scope.repairs('chart-namespace') ? scope.helmNamespace : '',
  };
}
