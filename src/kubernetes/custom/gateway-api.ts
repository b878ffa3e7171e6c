import { below } from '../fields/reference-row.js';
import type { Project } from './project.js';

const GROUP = 'gateway.networking.k8s.io';
const ROUTES = 'HTTPRoute GRPCRoute TCPRoute TLSRoute UDPRoute';
const LISTENERS = ['Gateway', 'ListenerSet', 'XListenerSet'];

export const GATEWAY_API: Project = {
  groups: [GROUP, 'gateway.networking.x-k8s.io'],
  clusterWide: ['GatewayClass', 'XMesh'],
  merging: LISTENERS.map((kind) => ({ kind, at: 'spec/listeners', as: 'named list' })),
  references: [
    { from: ROUTES, to: `${GROUP}:Gateway`, at: ['spec/parentRefs'] },
    {
      from: ROUTES,
      to: 'Service',
      at: [
        'spec/rules/backendRefs',
        ...below(['spec/rules/**/filters'], 'requestMirror|externalAuth/backendRef', 'extensionRef'),
      ],
    },
    { from: 'ListenerSet XListenerSet', to: `${GROUP}:Gateway`, at: ['spec/parentRef'] },
    { from: LISTENERS.join(' '), to: 'Secret', at: ['spec/listeners/tls/certificateRefs'] },
    { from: 'Gateway', to: `${GROUP}:GatewayClass`, at: ['spec/gatewayClassName'] },
    { from: 'Gateway XBackend', to: 'Secret', at: ['spec/**/clientCertificateRef'] },
    { from: 'Gateway BackendTLSPolicy XBackend', to: 'ConfigMap', at: ['spec/**/caCertificateRefs'] },
    { from: 'Gateway GatewayClass XMesh', to: 'ConfigMap', at: ['spec/**/parametersRef'] },
    { from: 'BackendTLSPolicy XBackendTrafficPolicy', to: 'Service', at: ['spec/targetRefs'] },
    { from: 'ReferenceGrant', to: 'Service', at: ['spec/to'] },
  ],
};
