import { asText } from '../../src/check/formats/text.js';
import { checkReport } from '../../src/check/one-build.js';
import { build } from '../../src/engine/build.js';
import { treeOf } from '../support/engine.js';

/** Builds and checks a tree of files. `brief` has each finding as `file:line rule`. */
export async function checkTree(files, cluster = {}, request = {}) {
  const { objects } = await build({ files: treeOf(files), path: '.', ...request });
  const report = checkReport('.', objects, cluster);
  return {
    ...report,
    rules: report.findings.map(({ rule }) => rule),
    brief: report.findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`),
    text: asText(report, false),
  };
}

export function checkObjects(objects, cluster = {}, kustomization = {}) {
  return checkTree({ './': { resources: ['app.yaml'], ...kustomization }, 'app.yaml': objects }, cluster);
}

export function workload(name, container = {}, pod = {}, labels = { app: name }) {
  const template = {
    metadata: { labels },
    spec: { containers: [{ name: 'main', image: 'web:1', ...container }], ...pod },
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template },
  };
}
