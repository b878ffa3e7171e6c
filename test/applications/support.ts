import { stringify } from 'yaml';
import { findApplications } from '../../src/applications/find.js';
import { describeSkipped } from '../../src/applications/listing.js';
import { Workspace } from '../../src/applications/workspace.js';
import { operatorSettings } from '../../src/settings/table.js';
import { memoryTree } from '../../src/sources/trees/memory.js';
import { toValue } from '../../src/yaml/json.js';

export const REPO = 'https://git.example/acme/fleet.git';
const DESTINATION = { server: 'https://kubernetes.default.svc', namespace: 'shop' };

export const yaml = (value: object) => stringify(value, { version: '1.1', aliasDuplicateObjects: false });

/** An Application with one source, or several, in the repository of `workspaceOf`. */
export function application(name: string, source: object | object[], metadata = {}) {
  const inRepo = (one) => ({ repoURL: REPO, ...one });
  const sources = Array.isArray(source) ? { sources: source.map(inRepo) } : { source: inRepo(source) };
  const spec = { project: 'default', ...sources, destination: DESTINATION };
  return yaml({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name, ...metadata }, spec });
}

export function applicationSet(spec: object) {
  const metadata = { name: 'set', namespace: 'argocd' };
  return yaml({ apiVersion: 'argoproj.io/v1alpha1', kind: 'ApplicationSet', metadata, spec });
}

/** `files` is a tree, or the contents of one. A `clusters.yaml` among them lists the clusters. */
export function workspaceOf(files, options = {}) {
  const tree = typeof files.find === 'function' ? files : memoryTree(files);
  return new Workspace({
    files: tree,
    repositories: [{ url: REPO, root: '.', commit: 'abcdef0123456789' }],
    clusters: tree.find('clusters.yaml').kind === 'file' ? { path: 'clusters.yaml' } : undefined,
    env: new Map(),
    operator: operatorSettings(),
    defaults: {},
    ...options,
  });
}

export async function find(files, paths = ['.'], children = true) {
  const { applications, skipped } = await findApplications(workspaceOf(files), paths, { children });
  return {
    applications,
    names: applications.map(({ id }) => id),
    docs: applications.map(({ doc }) => toValue(doc)),
    skipped: skipped.map(describeSkipped),
  };
}

/** Renders the Application in `app.yaml`. */
export async function render(files, options = {}, renderOptions = {}) {
  const workspace = workspaceOf(files, options);
  const { applications } = await findApplications(workspace, ['app.yaml'], { children: false });
  const rendered = await workspace.render(applications[0], renderOptions);
  return { ...rendered, values: rendered.objects?.map(({ doc }) => toValue(doc)) };
}

export function withPrograms(operator = {}) {
  return { hostOptions: { operator: operatorSettings(operator), processEnv: process.env } };
}
