import { expect, it } from 'vitest';
import { Catalog } from '../../../src/kubernetes/merging/catalog.js';

const shapeAt = (type, path, knowledge = {}) =>
  path.split('.').reduce((shape, key) => shape?.field(key), new Catalog().mergeShape(type, knowledge));

it.each([
  ['apps/v1 Deployment', 'spec.template.spec.resourceClaims', ['name']],
  ['autoscaling/v2 HorizontalPodAutoscaler', 'metadata.finalizers', []],
  ['admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy', 'spec.variables', ['name']],
])('%s merges %s only with the newer keys', (type, path, keys) => {
  expect(shapeAt(type, path).mergeKeys).toBeUndefined();
  expect(shapeAt(type, path).newerMergeKeys).toEqual(keys);
  expect(shapeAt(type, path, { newerKeys: true }).mergeKeys).toEqual(keys);
});

it('knows the maps whose keys exclude each other', () => {
  expect(shapeAt('apps/v1 Deployment', 'spec.strategy').retainKeys).toBe(true);
  expect(shapeAt('v1 Pod', 'spec.volumes').items().retainKeys).toBe(true);
  expect(shapeAt('v1 Pod', 'spec.containers').items().retainKeys).toBeFalsy();
});

it('is not changed by a question', () => {
  const catalog = new Catalog();
  catalog.isClusterScoped('example.com/v1', 'Widget');
  catalog.mergeShape('v1 Pod', {});
  expect(catalog.neededBuiltinSchema).toBe(false);
  catalog.noteMerge();
  expect(catalog.neededBuiltinSchema).toBe(true);
});
