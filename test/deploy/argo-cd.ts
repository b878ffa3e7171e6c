import { execFileSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { testFolder } from '../support/host.js';
import { documents, find } from './manifests.js';

/** What kustard relies on in Argo CD's own manifests. */
const ARGO_CD = [
  {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'argocd-repo-server' },
    spec: {
      template: {
        spec: {
          initContainers: [{ name: 'copyutil' }],
          containers: [
            {
              name: 'argocd-repo-server',
              env: [{ name: 'REDIS_SERVER', value: 'argocd-redis' }],
              volumeMounts: [{ name: 'tmp', mountPath: '/tmp' }],
            },
          ],
          volumes: ['tmp', 'plugins', 'var-files', 'ssh-known-hosts'].map((name) => ({ name, emptyDir: {} })),
        },
      },
    },
  },
  { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'argocd-cm' }, data: { url: 'https://argocd.example' } },
  { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'argocd-cmd-params-cm' } },
];

/** Builds a kustomization of Argo CD, beside a copy of examples/install. */
export function install([program, ...args], kustomization) {
  const folder = testFolder();
  cpSync('examples/install', folder, { recursive: true });
  writeFileSync(join(folder, 'install.yaml'), ARGO_CD.map((object) => stringify(object)).join('---\n'));
  writeFileSync(join(folder, 'kustomization.yaml'), stringify({ resources: ['install.yaml'], ...kustomization }));
  const objects = documents(execFileSync(program, [...args, 'build', folder], { encoding: 'utf8' }));
  return { objects, pod: find(objects, 'Deployment', 'argocd-repo-server').spec.template.spec };
}
