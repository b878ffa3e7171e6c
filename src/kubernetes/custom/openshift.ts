import { annotations } from '../fields/reference-row.js';
import type { Project } from './project.js';

export const OPENSHIFT: Project = {
  groups: ['route.openshift.io'],
  references: [
    { from: 'Route', to: 'Service', at: ['spec/to', 'spec/alternateBackends'] },
    { from: 'Route', to: 'Secret', at: ['spec/tls/externalCertificate'] },
  ],
  annotations: [{ to: 'Secret', at: annotations('route.openshift.io/destination-ca-certificate-secret') }],
};
