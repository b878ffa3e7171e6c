import type { Project } from './project.js';

export const VERTICAL_AUTOSCALER: Project = {
  groups: ['autoscaling.k8s.io'],
  references: [{ from: 'VerticalPodAutoscaler', at: ['spec/targetRef'] }],
};
