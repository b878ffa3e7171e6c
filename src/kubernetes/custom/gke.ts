import { annotations } from '../fields/reference-row.js';
import type { Project } from './project.js';

/** The values in JSON such as `{"ports": {"80": "web"}}`. */
const JSON_VALUES = /:\s*"(?<name>[^":]+)"/dg;
const COMMA_LIST = /(?<name>[^,\s]+)/dg;

export const GKE: Project = {
  groups: ['cloud.google.com', 'networking.gke.io'],
  clusterWide: ['ComputeClass', 'Network', 'GKENetworkParamSet'],
  references: [
    {
      from: 'BackendConfig',
      to: 'Secret',
      at: ['spec/iap/oauthclientCredentials/secretName', 'spec/cdn/signedUrlKeys/secretName'],
    },
    { from: 'GCPBackendPolicy', to: 'Secret', at: ['spec/default/iap/oauth2ClientSecret'] },
    { from: 'GCPBackendPolicy GCPGatewayPolicy HealthCheckPolicy', at: ['spec/targetRef'] },
  ],
  annotations: [
    {
      to: 'cloud.google.com:BackendConfig',
      at: annotations('cloud.google.com/backend-config', 'beta.cloud.google.com/backend-config'),
      text: JSON_VALUES,
    },
    { to: 'networking.gke.io:FrontendConfig', at: annotations('networking.gke.io/v1beta1.FrontendConfig') },
    {
      to: 'networking.gke.io:ManagedCertificate',
      at: annotations('networking.gke.io/managed-certificates'),
      text: COMMA_LIST,
    },
  ],
};
