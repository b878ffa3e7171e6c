import { matches } from '../../argocd/discovery.js';
import { renderSource, sourceType } from '../../argocd/render-source.js';
import { detectedType, explicitType } from '../../argocd/source/source.js';
import { effectiveSettings } from '../../engine/kustomization/settings.js';
import type { AppSettings } from '../../settings/table.js';
import { OutOfReach } from '../application.js';
import { renderChart } from './helm/chart.js';
import type { Output, SourceCall } from './source.js';

/** A source's folder, rendered by whoever renders it in Argo CD. `overrides` win over every other setting. */
export function renderFolder(call: SourceCall, overrides: Partial<AppSettings> = {}): Promise<Output> {
  const { source, referenced: _, ...asked } = call;
  const { files, path, operator } = call;
  const isDiscovered =
    !explicitType(source) && matches(call, operator.discovery === 'auto' ? 'marked' : operator.discovery);
  const type = isDiscovered ? 'plugin' : sourceType(source, files, path);
  if (type === 'helm') return renderChart(call);
  const settings = { ...call.settings, ...overrides };
  if (type !== 'plugin') return renderSource(source, { ...asked, settings: nativeSettings({ ...call, settings }) });

  const { name = '', env = [], parameters = [] } = source.plugin ?? {};
  if (name ? !name.includes('kustard') : detectedType(files, path) !== 'kustomize') {
    const reason = `${name ? `the plugin ${name}` : 'a plugin other than kustard'} renders this source`;
    throw new OutOfReach(reason, source.node.placeOf('plugin'));
  }
  const plugin = { name, env, parameters: parameters.filter((one) => !Object.hasOwn(overrides, one.name.text)) };
  return renderSource({ ...source, plugin }, { ...asked, settings });
}

/**
 * kustomize gives the objects of `compat`, and reads no `kustard/` annotation. kustard stands in its place where the
 * source names it as the version, or a person turns `compat` off.
 */
function nativeSettings({ source, files, path, defaults, settings: given }: SourceCall): Partial<AppSettings> {
  if (source.kustomize?.version === 'kustard') return { ...given };
  const settings = effectiveSettings({ files, path, defaults: { compat: true, ...defaults }, settings: given }, {});
  return settings.compat ? settings : { ...given };
}
