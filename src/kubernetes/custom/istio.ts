import { NAMESPACE_AND_NAME, SERVICE_HOST } from '../fields/reference-row.js';
import type { Project } from './project.js';

const NETWORKING = 'networking.istio.io';

export const ISTIO: Project = {
  groups: [NETWORKING, 'security.istio.io', 'telemetry.istio.io', 'extensions.istio.io'],
  references: [
    {
      from: 'VirtualService',
      to: 'Service',
      text: SERVICE_HOST,
      at: [
        'spec/hosts',
        'spec/http|tcp|tls/route/destination/host',
        'spec/http/mirror/host',
        'spec/http/mirrors/destination/host',
      ],
    },
    {
      from: 'VirtualService',
      to: `${NETWORKING}:Gateway`,
      at: ['spec/gateways', 'spec/http|tcp|tls/match/gateways'],
      text: NAMESPACE_AND_NAME,
    },
    { from: 'VirtualService', to: `${NETWORKING}:VirtualService`, at: ['spec/http/delegate'] },
    { from: 'DestinationRule', to: 'Service', at: ['spec/host'], text: SERVICE_HOST },
    {
      from: 'Gateway DestinationRule Sidecar',
      to: 'Secret',
      at: ['spec/**/tls/credentialName|credentialNames|caCertCredentialName'],
    },
    { from: 'WorkloadEntry WorkloadGroup ServiceEntry', to: 'ServiceAccount', at: ['spec/**/serviceAccount'] },
    {
      from: 'AuthorizationPolicy',
      to: 'ServiceAccount',
      at: ['spec/rules/from/source/serviceAccounts|notServiceAccounts'],
      text: NAMESPACE_AND_NAME,
    },
    { from: 'WasmPlugin TrafficExtension', to: 'Secret', at: ['spec/**/imagePullSecret'] },
    { at: ['spec/targetRef|targetRefs'] },
  ],
};
