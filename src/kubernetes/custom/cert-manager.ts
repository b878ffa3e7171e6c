import { annotations, NAMESPACE_AND_NAME } from '../fields/reference-row.js';
import type { Project } from './project.js';

const ISSUERS = 'Issuer ClusterIssuer';
const SOLVER = 'spec/acme/solvers/http01';

export const CERT_MANAGER: Project = {
  groups: ['cert-manager.io'],
  clusterWide: ['ClusterIssuer'],
  controllerNamespace: 'cert-manager',
  references: [
    { from: 'Certificate CertificateRequest', to: 'cert-manager.io:Issuer', at: ['spec/issuerRef'] },
    { from: 'Certificate', to: 'Secret', at: ['spec/keystores/*/passwordSecretRef'] },
    {
      from: ISSUERS,
      to: 'Secret',
      at: [
        'spec/**/*SecretRef|secretRef|credentialsRef',
        'spec/ca/secretName',
        'spec/vault/auth/clientCertificate/secretName',
        `${SOLVER}/*/podTemplate/spec/imagePullSecrets`,
      ],
    },
    {
      from: ISSUERS,
      to: 'ServiceAccount',
      at: ['spec/**/serviceAccountRef', `${SOLVER}/*/podTemplate/spec/serviceAccountName`],
    },
    { from: ISSUERS, to: 'PriorityClass', at: [`${SOLVER}/*/podTemplate/spec/priorityClassName`] },
    { from: ISSUERS, to: 'IngressClass', at: [`${SOLVER}/ingress/ingressClassName`] },
    { from: ISSUERS, to: 'Ingress', at: [`${SOLVER}/ingress/name`] },
    { from: ISSUERS, to: 'gateway.networking.k8s.io:Gateway', at: [`${SOLVER}/gatewayHTTPRoute/parentRefs`] },
  ],
  annotations: [
    { to: 'cert-manager.io:Issuer', at: annotations('cert-manager.io/issuer') },
    { to: 'cert-manager.io:ClusterIssuer', at: annotations('cert-manager.io/cluster-issuer') },
    { to: 'cert-manager.io:Certificate', at: annotations('cert-manager.io/inject-ca-from'), text: NAMESPACE_AND_NAME },
    { to: 'Secret', at: annotations('cert-manager.io/inject-ca-from-secret'), text: NAMESPACE_AND_NAME },
  ],
};
