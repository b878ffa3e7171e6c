import type { Project } from './project.js';

export const KNATIVE: Project = {
  groups: ['serving', 'eventing', 'messaging', 'sources', 'flows', 'sinks'].map((part) => `${part}.knative.dev`),
  podSpecs: { Service: 'spec/template/spec', Configuration: 'spec/template/spec' },
  references: [
    { from: 'Route', to: 'serving.knative.dev:Configuration', at: ['spec/traffic/configurationName'] },
    { from: 'DomainMapping', to: 'Secret', at: ['spec/tls/secretName'] },
    { from: 'Trigger', to: 'eventing.knative.dev:Broker', at: ['spec/broker'] },
    { from: 'IntegrationSink IntegrationSource', to: 'Secret', at: ['spec/aws/auth/secret/ref'] },
    { to: 'ServiceAccount', at: ['spec/serviceAccountName', 'spec/aws/auth/serviceAccountName'] },
    { at: ['spec/**/ref', 'spec/brokerRef|channel|config|reference|subject'] },
  ],
};
