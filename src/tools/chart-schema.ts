// Prints the chart's values.schema.json. Its `settings` come from the settings table.
import { z } from 'zod';
import { APP_SETTINGS, OPERATOR_SETTINGS, type SettingDefinition } from '../settings/table.js';

const count = z.int().min(0);
const labels = z.record(z.string(), z.string());
const objectName = z.string().regex(/^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$/);
const object = z.looseObject({});
const objects = z.array(object);
const container = { resources: object, env: objects, volumeMounts: objects, volumes: objects };

function settingSchema(setting: SettingDefinition): z.ZodType {
  switch (setting.type) {
    case 'switch':
      return z.boolean();
    case 'choice':
      return z.enum(setting.choices);
    case 'text':
      return z.string();
    case 'list':
      // The variable is comma-separated, so an item with a comma would become two.
      return z.array(setting.items ? z.enum(setting.items) : z.string().regex(/^[^,]+$/));
    case 'bytes':
      return z.union([count, z.string().regex(/^\d+(Ki|Mi|Gi)?$/)]);
    default:
      return count;
  }
}

/** Other values would leave the repo-server's pod unready, or without the plugin. */
const IN_A_POD: Readonly<Record<string, z.ZodType>> = {
  'http-host': z.enum(['0.0.0.0', '::']),
  'plugin-sockets': z.literal(true),
  'sops-keys': z.string().regex(/^(\/.+)?$/),
  'cache-dir': z
    .string()
    .regex(/^\//)
    .meta({ not: { pattern: '^/(tmp/?)?$' } }),
};

const settings = Object.entries<SettingDefinition>({ ...APP_SETTINGS, ...OPERATOR_SETTINGS }).map(
  ([name, setting]) => [name, (IN_A_POD[name] ?? settingSchema(setting)).describe(setting.help).optional()] as const,
);

const values = z.strictObject({
  // Helm passes this to a chart that is another's dependency.
  global: object.optional(),
  output: z.enum(['manifests', 'argo-cd-values', 'patch']),
  image: z.strictObject({
    repository: z.string().min(1),
    tag: z.string(),
    digest: z.string().regex(/^(sha256:[0-9a-f]{64})?$/),
    pullPolicy: z.enum(['Always', 'IfNotPresent', 'Never']),
  }),
  settings: z.strictObject(Object.fromEntries(settings)),
  // What 0.1.0 lacked is optional, because `helm upgrade --reuse-values` brings no new defaults.
  smallUploads: z.boolean().optional(),
  sopsKeys: z.record(objectName, objectName).optional(),
  securityContext: object,
  sidecar: z.strictObject({ mode: z.enum(['serve', 'stock', 'none']), ...container }),
  inPlace: z.strictObject({ mode: z.enum(['none', 'named', 'all']), resources: object.optional() }).optional(),
  metrics: z.strictObject({
    podLabels: labels.meta({ minProperties: 1 }),
    podMonitor: z.strictObject({ enabled: z.boolean(), interval: z.string().regex(/^(\d+(ms|s|m|h))+$/), labels }),
    alerts: z.strictObject({
      enabled: z.boolean(),
      labels,
      errorRatio: z.number().min(0).max(1),
      slowSeconds: z.number().positive(),
    }),
    networkPolicy: z.strictObject({ enabled: z.boolean(), from: objects.min(1) }),
  }),
  preview: z.strictObject({
    enabled: z.boolean(),
    existingSecret: z.string(),
    token: z.string(),
    replicas: count,
    ...container,
    imagePullSecrets: objects,
    podAnnotations: labels,
    nodeSelector: labels,
    tolerations: objects,
    affinity: object,
  }),
});

console.log(JSON.stringify(z.toJSONSchema(values, { target: 'draft-7' }), null, 2));
