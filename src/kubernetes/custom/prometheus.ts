import type { Project } from './project.js';

const SERVERS = ['Prometheus', 'PrometheusAgent', 'Alertmanager', 'ThanosRuler'];
const from = SERVERS.join(' ');

/** Hundreds of fields select a key of a Secret, and all have one shape. */
export const PROMETHEUS_OPERATOR: Project = {
  groups: ['monitoring.coreos.com'],
  podSpecs: Object.fromEntries(SERVERS.map((kind) => [kind, 'spec'])),
  references: [
    { from, to: 'Secret', at: ['spec/secrets|configSecret'] },
    { from, to: 'ConfigMap', at: ['spec/configMaps'] },
    { from, to: 'Service', at: ['spec/serviceName', 'spec/alerting/alertmanagers'] },
    { from, to: 'StorageClass', at: ['spec/storage/**/volumeClaimTemplate/spec/storageClassName'] },
    { from, to: 'VolumeAttributesClass', at: ['spec/storage/**/volumeAttributesClassName'] },
    { from, at: ['spec/storage/**/dataSource|dataSourceRef'] },
    { from: 'Alertmanager', to: 'monitoring.coreos.com:AlertmanagerConfig', at: ['spec/alertmanagerConfiguration'] },
    { to: 'ConfigMap', at: ['spec/**/configMap'], withKey: true },
    { to: 'Secret', at: ['spec/**'], withKey: true },
  ],
};
