import type { Project } from './project.js';

const SOURCE = 'source.toolkit.fluxcd.io';

export const FLUX: Project = {
  groups: ['source', 'kustomize', 'helm', 'notification', 'image'].map((part) => `${part}.toolkit.fluxcd.io`),
  references: [
    {
      to: 'Secret',
      at: [
        'spec/secretRef|*SecretRef',
        'spec/verify|sts|decryption|kubeConfig/secretRef|*SecretRef',
        'spec/chart/spec/verify/secretRef',
        'spec/git/commit/signingKey/secretRef',
      ],
    },
    { to: 'ConfigMap', at: ['spec/valuesFrom', 'spec/postBuild/substituteFrom', 'spec/kubeConfig/configMapRef'] },
    { to: 'ServiceAccount', at: ['spec/serviceAccountName', 'spec/decryption/serviceAccountName'] },
    { to: `${SOURCE}:GitRepository`, at: ['spec/sourceRef', 'spec/include/repository'] },
    { from: 'HelmRelease', to: `${SOURCE}:HelmRepository`, at: ['spec/chart/spec/sourceRef', 'spec/chartRef'] },
    { from: 'HelmRelease', to: 'helm.toolkit.fluxcd.io:HelmRelease', at: ['spec/dependsOn'] },
    { from: 'Kustomization', to: 'kustomize.toolkit.fluxcd.io:Kustomization', at: ['spec/dependsOn'] },
    { from: 'Alert', to: 'notification.toolkit.fluxcd.io:Provider', at: ['spec/providerRef'] },
    { from: 'Alert Receiver', at: ['spec/eventSources|resources'] },
    { from: 'ImagePolicy', to: 'image.toolkit.fluxcd.io:ImageRepository', at: ['spec/imageRepositoryRef'] },
  ],
};
