import { textOf } from '../../yaml/tree.js';
import type { Project } from './project.js';

const USERS = 'ExternalSecret ClusterExternalSecret PushSecret ClusterPushSecret';

/** Stores and generators have dozens of providers, whose references all have a few shapes. */
export const EXTERNAL_SECRETS: Project = {
  groups: ['external-secrets.io', 'generators.external-secrets.io'],
  clusterWide: ['ClusterSecretStore', 'ClusterExternalSecret', 'ClusterPushSecret', 'ClusterGenerator'],
  references: [
    { from: USERS, to: 'external-secrets.io:SecretStore', at: ['spec/**/secretStoreRef|secretStoreRefs|storeRef'] },
    { from: USERS, at: ['spec/**/generatorRef'] },
    { from: USERS, to: 'Secret', at: ['spec/**/templateFrom|selector/secret'] },
    { from: USERS, to: 'ConfigMap', at: ['spec/**/templateFrom/configMap'] },
    { at: ['spec/**/caProvider'], kindOf: (holder) => textOf(holder.get('type')) },
    { to: 'ConfigMap', at: ['spec/**/credConfig'] },
    { to: 'ServiceAccount', at: ['spec/**/serviceAccountRef', 'spec/**/auth/serviceAccount'] },
    { to: 'Secret', at: ['spec/**/*SecretRef|secretRef|authRef'] },
    { to: 'Secret', at: ['spec/**'], withKey: true },
  ],
};
