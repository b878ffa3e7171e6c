/** The rules that Kubernetes keeps in its code, by the definition that they are about. */
import type { Check } from '../../values/checks.js';
import type { Field } from '../../values/field.js';
import { ACCESS_RULES } from './access.js';
import { ADMISSION_POLICY_RULES } from './admission-policies.js';
import { AUTOSCALING_RULES } from './autoscaling.js';
import { CONTAINER_RULES } from './containers.js';
import { CRD_RULES } from './crds.js';
import { DATA_RULES } from './data.js';
import { ENDPOINT_RULES } from './endpoints.js';
import { INGRESS_RULES } from './ingresses.js';
import { JOB_RULES } from './jobs.js';
import { METADATA_RULES } from './metadata.js';
import { POD_RULES } from './pods.js';
import { QUOTA_RULES } from './quotas.js';
import { RESOURCE_RULES } from './resources.js';
import { SERVICE_RULES } from './services.js';
import { dropsDataSource, givesWayToClaim, VOLUME_RULES } from './volumes.js';
import { WEBHOOK_RULES } from './webhooks.js';
import { WORKLOAD_RULES } from './workloads.js';

export const DEFINITION_RULES: Readonly<Record<string, Check>> = {
  ...ACCESS_RULES,
  ...ADMISSION_POLICY_RULES,
  ...AUTOSCALING_RULES,
  ...CONTAINER_RULES,
  ...CRD_RULES,
  ...DATA_RULES,
  ...ENDPOINT_RULES,
  ...INGRESS_RULES,
  ...JOB_RULES,
  ...METADATA_RULES,
  ...POD_RULES,
  ...QUOTA_RULES,
  ...RESOURCE_RULES,
  ...SERVICE_RULES,
  ...VOLUME_RULES,
  ...WEBHOOK_RULES,
  ...WORKLOAD_RULES,
};

export const SCHEMA_PROPS = 'apiextensions.v1.JSONSchemaProps';

/** Fields that the schemas call required, and that a server fills in or does without. */
export const NOT_ENFORCED: ReadonlySet<string> = new Set([
  'apiextensions.v1.CustomResourceDefinitionVersion.served',
  'apiextensions.v1.CustomResourceDefinitionVersion.storage',
  'apps.v1.ControllerRevision.revision',
  'apps.v1.StatefulSetSpec.serviceName',
  'batch.v1.PodFailurePolicy.rules',
  'batch.v1.PodFailurePolicyOnPodConditionsPattern.status',
  'core.v1.Event.involvedObject',
  'core.v1.HTTPHeader.value',
  'core.v1.ISCSIPersistentVolumeSource.lun',
  'core.v1.ISCSIVolumeSource.lun',
  'core.v1.LimitRangeSpec.limits',
  'core.v1.PreferredSchedulingTerm.preference',
  'core.v1.SleepAction.seconds',
  'core.v1.Sysctl.value',
  'discovery.v1.EndpointSlice.endpoints',
  'rbac.v1.RoleRef.apiGroup',
  'resource.v1.ResourceClaimTemplateSpec.spec',
  'resource.v1.ResourcePool.generation',
  'scheduling.v1.PriorityClass.value',
  'storage.v1.CSIDriver.spec',
  'storage.v1.CSINode.spec',
  'storage.v1.CSINodeSpec.drivers',
  'storage.v1.TokenRequest.audience',
]);

const always = (): boolean => true;

/** The fields that a server reads and does not validate, each with the maps in which that is so. */
export const ONLY_DECODED = new Map<string, (map: Field) => boolean>([
  ['autoscaling.v2.MetricIdentifier.selector', always],
  ['core.v1.PersistentVolumeClaimSpec.dataSource', dropsDataSource],
  ['core.v1.ServiceSpec.sessionAffinityConfig', (spec) => spec.get('sessionAffinity').text !== 'ClientIP'],
  ['core.v1.Volume.persistentVolumeClaim', givesWayToClaim],
  ['meta.v1.ObjectMeta.managedFields', always],
  ['meta.v1.ObjectMeta.ownerReferences', (metadata) => metadata.parent?.parent !== undefined],
]);
