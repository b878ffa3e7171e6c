import type { Project } from './project.js';

const GROUP = 'postgresql.cnpg.io';

export const CLOUDNATIVE_PG: Project = {
  groups: [GROUP, 'barmancloud.cnpg.io'],
  clusterWide: ['ClusterImageCatalog'],
  references: [
    { to: `${GROUP}:Cluster`, at: ['spec/cluster'] },
    { at: ['spec/**/imageCatalogRef|dataSource|dataSourceRef', 'spec/bootstrap/recovery/volumeSnapshots/**'] },
    { from: 'Cluster', to: `${GROUP}:Backup`, at: ['spec/bootstrap/recovery/backup'] },
    { from: 'Cluster', to: 'barmancloud.cnpg.io:ObjectStore', at: ['spec/**/parameters/barmanObjectName'] },
    { from: 'Cluster', to: 'StorageClass', at: ['spec/**/storageClass|storageClassName'] },
    { from: 'Cluster', to: 'VolumeAttributesClass', at: ['spec/**/volumeAttributesClassName'] },
    { from: 'Cluster', to: '*:VolumeSnapshotClass', at: ['spec/backup/volumeSnapshot/className|walClassName'] },
    { from: 'Cluster', to: 'PriorityClass', at: ['spec/priorityClassName'] },
    { to: 'ServiceAccount', at: ['spec/serviceAccountName'] },
    { to: 'ConfigMap', at: ['spec/**/configMap|configMapRef|configMapRefs|configMapKeyRef|customQueriesConfigMap'] },
    {
      to: 'Secret',
      at: [
        'spec/*Secret|imagePullSecrets',
        'spec/certificates|pgbouncer/*Secret',
        'spec/bootstrap/*/secret',
        'spec/managed/roles/passwordSecret',
        'spec/envFrom/secretRef',
        'spec/projectedVolumeTemplate/sources/secret',
      ],
    },
    { to: 'Secret', at: ['spec/**'], withKey: true },
  ],
};
