import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { diff } from '../../src/report/library.js';
import { repository } from '../support/git-server.js';
import { hostOptions, testFolder, writeTree } from '../support/host.js';

export const REPO_URL = 'https://git.example/acme/fleet.git';

export const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

export function diffIn(cwd, options = {}) {
  return diff({ cwd, paths: ['.'], env: hostOptions().processEnv, ...options });
}

/** Null removes a path. */
export function edit(root, changes) {
  for (const [path, content] of Object.entries(changes)) {
    rmSync(join(root, path), { recursive: true, force: true });
    if (content !== null) writeTree(root, { [path]: content });
  }
}

/** A repository with one commit, and changes to its working tree. */
export function changed(files, changes = {}) {
  const repo = repository(testFolder(), files);
  repo.git('remote', 'add', 'origin', REPO_URL);
  edit(repo.folder, changes);
  return repo.folder;
}

export function review(files, changes, options = {}) {
  return diffIn(changed(files, changes), { from: 'HEAD', recursive: true, ...options });
}

export function application(name, source = {}, spec = {}, metadata = {}) {
  return JSON.stringify({
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name, ...metadata },
    spec: {
      project: 'default',
      destination: { namespace: name },
      source: { repoURL: REPO_URL, path: name, ...source },
      ...spec,
    },
  });
}

/** A kustomization with a chart of one template. */
export function withChart(template, values = '') {
  return {
    'kustomization.yaml': 'helmCharts: [{name: dice, releaseName: a}]\n',
    'charts/dice/Chart.yaml': 'apiVersion: v2\nname: dice\nversion: 1.0.0\n',
    'charts/dice/values.yaml': values || '{}\n',
    'charts/dice/templates/all.yaml': template,
  };
}
