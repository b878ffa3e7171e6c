import { spawnSync } from 'node:child_process';
import { installed } from '../support/host.js';
import { documents } from './manifests.js';

export const noHelm = !installed('helm');

export function helm(args, values = {}) {
  const result = spawnSync('helm', [...args, '--values', '-'], { input: JSON.stringify(values), encoding: 'utf8' });
  if (result.status !== 0) throw new Error(result.stderr + result.stdout);
  return result.stdout;
}

export const renderChart = (values = {}) =>
  documents(helm(['template', 'kustard', 'charts/kustard', '--namespace', 'argocd'], values));

/** The `repoServer` values that the chart prints for the official argo-cd chart. */
export const repoServerValues = (values = {}) => renderChart({ ...values, output: 'argo-cd-values' })[0].repoServer;
