import { expect, test } from 'vitest';
import { fieldType } from '../../../src/kubernetes/api/field-types.js';

const CONTAINER = ['spec', 'template', 'spec', 'containers', 0];

test.each([
  ['apps/v1', 'Deployment', ['spec', 'replicas'], 'number'],
  ['apps/v1', 'Deployment', ['spec', 'paused'], 'boolean'],
  ['apps/v1', 'Deployment', [...CONTAINER, 'env', 3, 'value'], 'text'],
  ['apps/v1', 'Deployment', [...CONTAINER, 'args', 0], 'text'],
  ['apps/v1', 'Deployment', [...CONTAINER, 'resources', 'limits', 'cpu'], 'quantity'],
  ['v1', 'Service', ['spec', 'ports', 0, 'targetPort'], 'either'],
  ['v1', 'ConfigMap', ['data', '8080'], 'text'],
  ['v1', 'Secret', ['data', 'pin'], 'text'],
  ['example.com/v1', 'Widget', ['metadata', 'labels', 'version'], 'text'],
  ['example.com/v1', 'Widget', ['spec', 'replicas'], undefined],
  ['apps/v1', 'Deployment', CONTAINER, undefined],
  ['apps/v1', 'Deployment', [...CONTAINER, 'args', 'first'], undefined],
  ['apps/v1', 'Deployment', ['spec', 'constructor'], undefined],
  ['apps/v1', 'Deployment', ['spec', 'replicas', 'below'], undefined],
])('%s %s %j is %s', (apiVersion, kind, path, expected) => {
  expect(fieldType(apiVersion, kind, path)).toBe(expected);
});
