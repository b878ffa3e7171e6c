import { posix } from 'node:path';
import { KustardError } from '../diagnostics/error.js';
import { NOWHERE } from '../diagnostics/place.js';
import { didYouMean } from '../diagnostics/suggest.js';
import type { Warning } from '../diagnostics/warning.js';
import type { BuildRequest, BuildResult } from '../engine/interfaces/request.js';
import { ciphertextWarnings } from '../engine/sops/ciphertext.js';
import { nodeAt, scalarsIn, textOf } from '../yaml/tree.js';
import { renderDirectory } from './source/directory.js';
import { KUSTOMIZE_OPTIONS, type KustomizeOptions, type OptionName } from './source/options.js';
import { detectedType } from './source/source.js';

const FOR_HELM: readonly string[] = ['kubeVersion', 'apiVersions'];

/** The plugin's answer for a folder without a kustomization. It refuses whatever only a kustomization could give. */
export function renderPlainFolder(request: BuildRequest, options: KustomizeOptions): BuildResult {
  const { files, path } = request;
  const lacks = `${files.show(path)} has no kustomization.yaml`;
  if (detectedType(files, path) === 'helm') {
    const hint = 'Remove the plugin section so that Argo CD gives it to Helm, or name the chart in helmCharts.';
    throw new KustardError(`${lacks}, and is a Helm chart`, NOWHERE, hint);
  }
  const result = renderDirectory(request);
  refuseMisnamedKustomization(request, result, lacks);
  const needy = (Object.keys(options) as OptionName[]).find(
    (name) => KUSTOMIZE_OPTIONS[name].type !== 'switch' && !FOR_HELM.includes(name),
  );
  if (needy) throw new KustardError(`${lacks}, which the parameter ${needy} needs`);

  const encrypted = result.settings.sops === 'all' && result.objects.find(({ doc }) => nodeAt(doc, 'sops', 'mac'));
  if (encrypted) throw new KustardError(`${lacks}, which decrypting this file needs`, encrypted.doc);
  return { ...result, warnings: [...result.warnings, ...leftEncrypted(result), ...leftUnfilled(result, lacks)] };
}

function leftEncrypted({ settings, objects }: BuildResult): Warning[] {
  const hint = 'To decrypt it, list the file in a kustomization that has the annotation kustard/sops: all.';
  return ciphertextWarnings(settings, objects).map((warning) => ({ ...warning, hint }));
}

function leftUnfilled({ settings, objects }: BuildResult, lacks: string): Warning[] {
  if (!settings.substitute) return [];
  const place = objects.flatMap(({ doc }) => scalarsIn(doc)).find(({ text }) => /\$\{\w+(\}|:=)/.test(text));
  return place ? [{ code: 'skipped', message: `${lacks}, so substitute leaves its variables unfilled`, place }] : [];
}

/** With its kustomization misnamed, an overlay would give its patches as objects, and pruning would delete the rest. */
function refuseMisnamedKustomization({ files, path }: BuildRequest, { objects }: BuildResult, lacks: string): void {
  const folder = files.find(path);
  if (folder.kind !== 'folder') return;
  const manifests = objects.filter(({ doc }) =>
    /^(?!kustomize\.config\.k8s\.io\/)./.test(textOf(doc.get('apiVersion'))),
  );
  const used = new Set(manifests.map(({ doc }) => doc.source?.name));
  const near = files
    .list(folder.path)
    .find((name) => didYouMean(name, ['kustomization.yaml']) && !used.has(files.show(posix.join(folder.path, name))));
  if (near) throw new KustardError(lacks, NOWHERE, `Should ${near} be named kustomization.yaml?`);
}
