import type { Project } from './project.js';

const ROUTES = 'IngressRoute IngressRouteTCP IngressRouteUDP';

/** Its kinds are in either of two groups, so references to them leave the group open. */
export const TRAEFIK: Project = {
  groups: ['traefik.io', 'traefik.containo.us'],
  references: [
    { from: ROUTES, to: 'Service', at: ['spec/routes/services'] },
    { from: ROUTES, to: 'IngressClass', at: ['spec/ingressClassName'] },
    {
      from: 'TraefikService',
      to: 'Service',
      at: ['spec/*/services|mirrors', 'spec/mirroring', 'spec/failover/service|fallback'],
    },
    { from: 'Middleware', to: 'Service', at: ['spec/errors/service'] },
    { from: 'IngressRoute Middleware TraefikService', to: '*:Middleware', at: ['spec/**/middlewares'] },
    { from: 'IngressRouteTCP', to: '*:MiddlewareTCP', at: ['spec/routes/middlewares'] },
    { from: 'IngressRoute', to: '*:IngressRoute', at: ['spec/parentRefs'] },
    { from: 'IngressRoute Middleware TraefikService', to: '*:ServersTransport', at: ['spec/**/serversTransport'] },
    { from: 'IngressRouteTCP', to: '*:ServersTransportTCP', at: ['spec/routes/services/serversTransport'] },
    { from: ROUTES, to: '*:TLSOption', at: ['spec/tls/options'] },
    { from: ROUTES, to: '*:TLSStore', at: ['spec/tls/store'] },
    {
      to: 'Secret',
      at: [
        'spec/tls|certificates|defaultCertificate/secretName',
        'spec/clientAuth/secretNames',
        'spec/basicAuth|digestAuth/secret',
        'spec/rateLimit/redis/secret',
        'spec/**/tls/caSecret|certSecret',
        'spec/**/certificatesSecrets|rootCAsSecrets',
        'spec/**/rootCAs/secret',
      ],
    },
    { to: 'ConfigMap', at: ['spec/**/rootCAs/configMap'] },
  ],
};
