import { stringify } from 'yaml';
import { KustardError } from '../../src/diagnostics/error.js';
import { build } from '../../src/engine/build.js';
import { showError } from '../../src/secrets/show-error.js';
import { memoryTree } from '../../src/sources/trees/memory.js';
import { toValue } from '../../src/yaml/json.js';
import { writeDocuments } from '../../src/yaml/write.js';

/** A file is its text or bytes, one value, or an array of documents. A name that ends in `/` is a kustomization. */
export function treeOf(files) {
  const text = (value) => stringify(value, { aliasDuplicateObjects: false, version: '1.1' });
  const content = (file) => {
    if (typeof file === 'string' || file instanceof Uint8Array) return file;
    return Array.isArray(file) ? file.map(text).join('---\n') : text(file);
  };
  const path = (name) => (name.endsWith('/') ? `${name}kustomization.yaml`.replace('./', '') : name);
  return memoryTree(Object.fromEntries(Object.entries(files).map(([name, file]) => [path(name), content(file)])));
}

export async function render(files, request = {}) {
  const result = await build({ files: treeOf(files), path: '.', ...request });
  const objects = result.objects.map(({ doc }) => toValue(doc));
  return {
    objects,
    names: objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`),
    of: (kind, name) => objects.find((one) => one.kind === kind && (!name || one.metadata.name.startsWith(name))),
    text: writeDocuments(result.objects.map(({ doc }) => doc)),
    warnings: result.warnings.map(({ code, message }) => `${code}: ${message}`),
    repairs: result.warnings.flatMap(({ repair }) => repair ?? []),
  };
}

/** Builds one kustomization over some objects. */
export function apply(objects, kustomization, request = {}) {
  return render({ './': { resources: ['app.yaml'], ...kustomization }, 'app.yaml': objects }, request);
}

/** The text that a person sees when a build fails. */
export async function refusal(building) {
  const outcome = await building.catch((error) => error);
  if (outcome instanceof KustardError) return showError(outcome);
  throw outcome instanceof Error ? outcome : new Error('the build did not fail');
}

export function object(kind, name, rest = {}, apiVersion = 'v1') {
  return { apiVersion, kind, ...rest, metadata: { name, ...rest.metadata } };
}

export function deployment(name, container = {}, pod = {}, metadata = {}) {
  const containers = [{ name: 'main', image: 'example.com/web:1', ...container }];
  return object('Deployment', name, { metadata, spec: { template: { spec: { containers, ...pod } } } }, 'apps/v1');
}

export const podOf = (workload) => workload.spec.template.spec;
export const containerOf = (workload) => podOf(workload).containers[0];
export const component = (fields) => ({ kind: 'Component', ...fields });
export const withSettings = (settings) => ({
  metadata: {
    annotations: Object.fromEntries(Object.entries(settings).map(([name, value]) => [`kustard/${name}`, `${value}`])),
  },
});
export const inline = (value) => stringify(value, { version: '1.1' });
export const replace = (source, select, fieldPath, options = {}) => ({
  source,
  targets: [{ select, fieldPaths: [fieldPath], options }],
});
