/** What `crd-aware` knows about custom resources. A new kind costs a row. */
import { remembered } from '../../collections/groups.js';
import { type MapNode, textOf } from '../../yaml/tree.js';
import type { Gvk } from '../identity.js';
import { CONFIG_MAP_USES, SECRET_USES } from './defaults.js';
import { type FieldConfig, makeConfig } from './field-config.js';
import type { FieldSpec } from './field-spec.js';
import { gvk, specs } from './table.js';

const ROLLOUT = 'argoproj.io:Rollout';
const GATEWAY = 'gateway.networking.k8s.io';
const ROUTES = ['HTTP', 'GRPC', 'TCP', 'TLS', 'UDP'].map((protocol) => `${GATEWAY}:${protocol}Route`).join(' ');
const ISSUERS = 'cert-manager.io:Issuer cert-manager.io:ClusterIssuer';
const ANALYSIS_TEMPLATES = 'argoproj.io:AnalysisTemplate argoproj.io:ClusterAnalysisTemplate';
const ESO = 'external-secrets.io';
const ROUTING = 'spec/strategy/canary/trafficRouting';

/** A field that holds a name, or a map with `name` and perhaps `kind`, `group` and `namespace`. */
export interface CustomReference {
  readonly field: FieldSpec;
  /** What it points at when it names no kind. */
  readonly target: Gvk;
  /** A reference that names another kind is somebody else's business. */
  readonly only: boolean;
  /** For a name whose kind is told by a field beside it: the name's key, and how to tell. */
  readonly beside?: { readonly key: string; readonly kindOf: (holder: MapNode) => string };
}

function to(target: string, fields: FieldSpec[], only = false): CustomReference[] {
  return fields.map((field) => ({ field, target: gvk(target), only }));
}

function toEither(key: string, kindOf: (holder: MapNode) => string, fields: FieldSpec[]): CustomReference[] {
  return fields.map((field) => ({ field, target: gvk(''), only: false, beside: { key, kindOf } }));
}

function below(parents: string[], ...paths: string[]): string[] {
  return parents.flatMap((parent) => paths.map((path) => `${parent}/${path}`));
}

const ANALYSES = below(
  ['spec/strategy'],
  'canary/analysis',
  'canary/steps/analysis',
  'blueGreen/prePromotionAnalysis',
  'blueGreen/postPromotionAnalysis',
);
const EXTERNAL_SECRETS = [
  [`${ESO}:ExternalSecret`, 'spec'],
  [`${ESO}:ClusterExternalSecret`, 'spec/externalSecretSpec'],
] as const;
const inExternalSecrets = (...paths: string[]): FieldSpec[] =>
  EXTERNAL_SECRETS.flatMap(([kind, spec]) => specs(kind, ...below([spec], ...paths)));
const inStores = (...paths: string[]): FieldSpec[] =>
  specs(`${ESO}:SecretStore ${ESO}:ClusterSecretStore`, ...below(['spec/provider'], ...paths));
const inJobPods = (...paths: string[]): FieldSpec[] => [
  ...specs('keda.sh:ScaledJob', ...below(['spec/jobTargetRef/template/spec'], ...paths)),
  ...specs(ANALYSIS_TEMPLATES, ...below(['spec/metrics/provider/job/spec/template/spec'], ...paths)),
];
const TRIGGER_AUTHENTICATIONS = 'keda.sh:TriggerAuthentication keda.sh:ClusterTriggerAuthentication';

/** Made on demand, since most builds never look at it. */
export const customReferences = (): readonly CustomReference[] =>
  [
    to(
      'Service',
      specs(
        ROLLOUT,
        ...below(
          ['spec/strategy/canary'],
          'stableService',
          'canaryService',
          'pingPong/pingService',
          'pingPong/pongService',
        ),
      ),
    ),
    to(
      'Service',
      specs(
        ROLLOUT,
        ...below(['spec/strategy/blueGreen'], 'activeService', 'previewService'),
        `${ROUTING}/alb/rootService`,
      ),
    ),
    to(
      'Ingress',
      specs(
        ROLLOUT,
        ...below([ROUTING], 'nginx/stableIngress', 'nginx/stableIngresses', 'alb/ingress', 'alb/ingresses'),
      ),
    ),
    to('VirtualService', specs(ROLLOUT, ...below([`${ROUTING}/istio`], 'virtualService/name', 'virtualServices/name'))),
    to('DestinationRule', specs(ROLLOUT, `${ROUTING}/istio/destinationRule/name`)),
    toEither(
      'templateName',
      (holder) => (textOf(holder.get('clusterScope')) === 'true' ? 'ClusterAnalysisTemplate' : 'AnalysisTemplate'),
      specs(ROLLOUT, ...below(ANALYSES, 'templates'), 'spec/strategy/canary/steps/experiment/analyses'),
    ),
    to('Deployment', specs(ROLLOUT, 'spec/workloadRef')),
    to(
      'Secret',
      specs(ANALYSIS_TEMPLATES, 'spec/args/valueFrom/secretKeyRef', 'spec/metrics/provider/datadog/secretRef'),
    ),
    to(ROLLOUT, specs('HorizontalPodAutoscaler', 'spec/scaleTargetRef'), true),

    to(`${GATEWAY}:Gateway`, [
      ...specs(ROUTES, 'spec/parentRefs'),
      ...specs(ISSUERS, 'spec/acme/solvers/http01/gatewayHTTPRoute/parentRefs'),
    ]),
    to('ConfigMap', [
      ...specs(`${GATEWAY}:Gateway`, 'spec/listeners/tls/frontendValidation/caCertificateRefs'),
      ...specs(`${GATEWAY}:GatewayClass`, 'spec/parametersRef'),
    ]),
    to('Service', specs(ROUTES, 'spec/rules/backendRefs')),
    to(
      'Service',
      specs(
        ROUTES,
        ...below(['spec/rules', 'spec/rules/backendRefs'], 'filters/requestMirror/backendRef', 'filters/extensionRef'),
      ),
    ),
    to(
      'Secret',
      specs(`${GATEWAY}:Gateway`, 'spec/listeners/tls/certificateRefs', 'spec/infrastructure/parametersRef'),
    ),
    to(`${GATEWAY}:GatewayClass`, specs(`${GATEWAY}:Gateway`, 'spec/gatewayClassName')),
    to('Service', specs(`${GATEWAY}:BackendTLSPolicy`, 'spec/targetRefs', 'spec/validation/caCertificateRefs')),
    to('Service', specs(`${GATEWAY}:ReferenceGrant`, 'spec/to')),

    to('Deployment', specs('keda.sh:ScaledObject', 'spec/scaleTargetRef')),
    to(
      'keda.sh:TriggerAuthentication',
      specs('keda.sh:ScaledObject keda.sh:ScaledJob', 'spec/triggers/authenticationRef'),
    ),
    to('Secret', [
      ...specs(
        TRIGGER_AUTHENTICATIONS,
        'spec/secretTargetRef',
        'spec/azureKeyVault/credentials/clientSecret/valueFrom/secretKeyRef',
      ),
      ...inJobPods(...SECRET_USES),
    ]),
    to('ConfigMap', [...specs(TRIGGER_AUTHENTICATIONS, 'spec/configMapTargetRef'), ...inJobPods(...CONFIG_MAP_USES)]),
    to('ServiceAccount', inJobPods('serviceAccountName')),
    to('PersistentVolumeClaim', inJobPods('volumes/persistentVolumeClaim/claimName')),

    to(
      'cert-manager.io:Issuer',
      specs('cert-manager.io:Certificate cert-manager.io:CertificateRequest', 'spec/issuerRef'),
    ),
    to('cert-manager.io:Issuer', specs(`Ingress ${GATEWAY}:Gateway`, 'metadata/annotations/cert-manager.io\\/issuer')),
    to(
      'cert-manager.io:ClusterIssuer',
      specs(`Ingress ${GATEWAY}:Gateway`, 'metadata/annotations/cert-manager.io\\/cluster-issuer'),
    ),
    to(
      'Secret',
      specs(
        'cert-manager.io:Certificate',
        ...below(['spec/keystores/jks', 'spec/keystores/pkcs12'], 'passwordSecretRef'),
      ),
    ),
    to(
      'Secret',
      specs(
        ISSUERS,
        'spec/ca/secretName',
        'spec/acme/privateKeySecretRef',
        'spec/acme/externalAccountBinding/keySecretRef',
      ),
    ),
    to(
      'Secret',
      specs(ISSUERS, ...below(['spec/vault/auth'], 'tokenSecretRef', 'appRole/secretRef', 'kubernetes/secretRef')),
    ),
    to(
      'Secret',
      specs(
        ISSUERS,
        ...below(
          ['spec/acme/solvers/dns01'],
          'cloudflare/apiTokenSecretRef',
          'cloudflare/apiKeySecretRef',
          'digitalocean/tokenSecretRef',
        ),
        ...below(
          ['spec/acme/solvers/dns01'],
          'route53/accessKeyIDSecretRef',
          'route53/secretAccessKeySecretRef',
          'rfc2136/tsigSecretSecretRef',
        ),
        ...below(['spec/acme/solvers/dns01'], 'cloudDNS/serviceAccountSecretRef', 'azureDNS/clientSecretSecretRef'),
      ),
    ),

    to(
      `${ESO}:SecretStore`,
      inExternalSecrets(
        'secretStoreRef',
        'data/sourceRef/storeRef',
        'dataFrom/sourceRef/storeRef',
        'dataFrom/sourceRef/generatorRef',
      ),
    ),
    to(`${ESO}:SecretStore`, specs(`${ESO}:PushSecret`, 'spec/secretStoreRefs')),
    to('ConfigMap', inExternalSecrets('target/template/templateFrom/configMap')),
    to('Secret', [
      ...inExternalSecrets('target/template/templateFrom/secret'),
      ...specs(`${ESO}:PushSecret`, 'spec/selector/secret'),
    ]),
    to(
      'Secret',
      inStores(
        ...below(['aws/auth/secretRef'], 'accessKeyIDSecretRef', 'secretAccessKeySecretRef', 'sessionTokenSecretRef'),
      ),
    ),
    to(
      'Secret',
      inStores(
        'vault/auth/tokenSecretRef',
        'vault/auth/appRole/secretRef',
        'vault/auth/kubernetes/secretRef',
        'gcpsm/auth/secretRef/secretAccessKeySecretRef',
        'kubernetes/auth/token/bearerToken',
        'kubernetes/auth/cert/clientCert',
        'kubernetes/auth/cert/clientKey',
      ),
    ),
    toEither(
      'name',
      (holder) => textOf(holder.get('type')),
      inStores('vault/caProvider', 'kubernetes/server/caProvider'),
    ),
    to('Secret', inStores('azurekv/authSecretRef/clientId', 'azurekv/authSecretRef/clientSecret')),
    to(
      'ServiceAccount',
      inStores(
        'aws/auth/jwt/serviceAccountRef',
        'vault/auth/kubernetes/serviceAccountRef',
        'azurekv/serviceAccountRef',
      ),
    ),
    to('ServiceAccount', inStores('gcpsm/auth/workloadIdentity/serviceAccountRef', 'kubernetes/auth/serviceAccount')),
  ].flat();

/** Custom kinds that are in no namespace, so that references reach them, and theirs reach others, from anywhere. */
export function isClusterWide({ kind }: Gvk): boolean {
  return kind.startsWith('Cluster') || kind === 'GatewayClass';
}

function alsoForRollouts(list: readonly FieldSpec[]): FieldSpec[] {
  const own = new Set(list.filter(({ kind }) => kind === 'Rollout').map(({ path }) => path));
  const copies = list
    .filter(({ kind, path }) => kind === 'Deployment' && !own.has(path))
    .map((spec) => {
      // A Rollout with a workloadRef has no template or selector, and must not get half of one.
      const part = /^spec\/(template|selector)\//.exec(spec.path)?.[1];
      return { ...spec, ...gvk(ROLLOUT), onlyWith: part ? ['spec', part] : undefined };
    });
  return [...list, ...copies];
}

const extended = new WeakMap<FieldConfig, FieldConfig>();

/** The configuration with an Argo Rollout treated as a Deployment. */
export function withRollouts(config: FieldConfig): FieldConfig {
  return remembered(extended, config, () =>
    makeConfig(
      (list) => alsoForRollouts(config[list]),
      config.nameReference.map((reference) => ({ ...reference, referrers: alsoForRollouts(reference.referrers) })),
    ),
  );
}
