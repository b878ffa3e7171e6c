// Prints docs/kustomization.schema.json, for editors. The names come from the engine's lists and the settings table.
import { z } from 'zod';
import { RULES } from '../check/findings/rules.js';
import { DATA_FIELDS, GENERATOR_OPTIONS, SECRET_FIELDS } from '../engine/generators/data.js';
import { FIELDS, METADATA_FIELDS } from '../engine/kustomization/load.js';
import { IGNORE_RULES, OPTIONAL } from '../engine/kustomization/settings.js';
import { IMAGE_FIELDS } from '../engine/transformers/images.js';
import { LABEL_FIELDS } from '../engine/transformers/pairs.js';
import { PATCH_FIELDS } from '../engine/transformers/patches/entries.js';
import { REPLICA_FIELDS } from '../engine/transformers/replicas.js';
import { SELECTOR_FIELDS } from '../resource/select/selector.js';
import { APP_SETTINGS, type SettingDefinition } from '../settings/table.js';

const text = z.union([z.string(), z.number(), z.boolean(), z.null()]).meta({ id: 'text' });
const flag = z.boolean().nullable();
const list = (item: z.ZodType): z.ZodType => z.array(item).nullable();
const texts = list(text).meta({ id: 'texts' });
const pairs = z.record(z.string(), text).nullable().meta({ id: 'pairs' });
const anyMap = z.looseObject({}).nullable();

/** A map with these fields and no others. Those without a type of their own are text. */
function map<Name extends string>(
  names: readonly Name[],
  types: Partial<Record<NoInfer<Name>, z.ZodType>> = {},
): z.ZodType {
  return z.strictObject(Object.fromEntries(names.map((name) => [name, (types[name] ?? text).optional()]))).nullable();
}

function mapOf(types: Record<string, z.ZodType>): z.ZodType {
  return map(Object.keys(types), types);
}

/** An annotation's value is text, also for a switch. */
function annotationOf(setting: SettingDefinition): z.ZodType {
  if (setting.type === 'switch') return z.literal(['true', 'false']);
  return setting.type === 'choice' ? z.enum(setting.choices) : z.string();
}

const rule = `(${Object.keys(RULES).join('|')})`;
const OWN_ANNOTATIONS = Object.entries<z.ZodType>({
  'kustard/enabled': z.literal(['true', 'false']).describe("Lets the plugin's discovery match this kustomization."),
  [IGNORE_RULES]: z
    .string()
    .regex(new RegExp(`^[\\s,]*(${rule}([\\s,]+|$))*$`))
    .describe('The rules of kustard check that are silent here, with commas between them.'),
  [OPTIONAL]: z.string().describe('The patches and images entries that may match nothing, with commas between them.'),
  ...Object.fromEntries(
    Object.entries<SettingDefinition>(APP_SETTINGS).map(([name, setting]) => [
      `kustard/${name}`,
      annotationOf(setting).describe(setting.help),
    ]),
  ),
});
const annotations = z
  .object(Object.fromEntries(OWN_ANNOTATIONS.map(([name, type]) => [name, type.optional()])))
  .catchall(text)
  .meta({ propertyNames: { anyOf: [{ enum: OWN_ANNOTATIONS.map(([name]) => name) }, { pattern: '^(?!kustard/)' }] } })
  .nullable();

const selector = map(SELECTOR_FIELDS).meta({ id: 'selector' });
const generatorOptions = map(GENERATOR_OPTIONS, {
  labels: pairs,
  annotations: pairs,
  disableNameSuffixHash: flag,
  immutable: flag,
}).meta({ id: 'generatorOptions' });
const generator = {
  behavior: z.enum(['create', 'merge', 'replace']),
  literals: texts,
  files: texts,
  envs: texts,
  options: generatorOptions,
};
const patches = list(
  map(PATCH_FIELDS, { target: selector, options: mapOf({ allowNameChange: flag, allowKindChange: flag }) }),
).meta({ id: 'patches' });
const images = list(map(IMAGE_FIELDS)).meta({ id: 'images' });
const identity = { group: text, version: text, kind: text, name: text, namespace: text };
const fieldOptions = mapOf({ delimiter: text, index: z.int(), create: flag, encoding: text }).meta({
  id: 'fieldOptions',
});

const replacement = mapOf({
  path: text,
  source: mapOf({ ...identity, fieldPath: text, options: fieldOptions }),
  sourceValue: text,
  targets: list(mapOf({ select: selector, reject: list(selector), fieldPaths: texts, options: fieldOptions })),
});

const chart = mapOf({
  ...{
    name: text,
    version: text,
    repo: text,
    releaseName: text,
    nameTemplate: text,
    namespace: text,
    kubeVersion: text,
  },
  ...{
    valuesFile: text,
    valuesInline: anyMap,
    valuesMerge: z.enum(['merge', 'override', 'replace']),
    additionalValuesFiles: texts,
  },
  ...{ includeCRDs: flag, skipHooks: flag, skipTests: flag, devel: flag, debug: flag, apiVersions: texts },
});

const replacedBy = (successor: string, type: z.ZodType): z.ZodType =>
  type.optional().describe(`Deprecated in kustomize. Use ${successor}.`);
const about = (description: string, type: z.ZodType = text): z.ZodType => type.optional().describe(description);

const kustomization = map(FIELDS, {
  apiVersion: z.enum(['kustomize.config.k8s.io/v1beta1', 'kustomize.config.k8s.io/v1alpha1']),
  kind: z.enum(['Kustomization', 'Component']),
  metadata: about("Its annotations hold kustard's settings.", map(METADATA_FIELDS, { labels: pairs, annotations })),
  resources: about('Files, globs, folders and URLs that hold objects.', texts),
  components: about('Folders with a Component.', texts),
  crds: about('Files with OpenAPI definitions that mark references.', texts),
  openapi: about('The schema by which lists are merged.', pairs),
  configurations: about('Files that tell the built-in steps about more fields.', texts),
  buildMetadata: about(
    'What the build notes on each object.',
    list(z.enum(['originAnnotations', 'transformerAnnotations', 'managedByLabel'])),
  ),
  sortOptions: about(
    'The order of the output.',
    mapOf({ order: z.enum(['legacy', 'fifo']), legacySortOptions: mapOf({ orderFirst: texts, orderLast: texts }) }),
  ),
  configMapGenerator: about('ConfigMaps to make from files and literals.', list(map(DATA_FIELDS, generator))),
  secretGenerator: about('Secrets to make from files and literals.', list(map(SECRET_FIELDS, generator))),
  generatorOptions: about('Options for every generated ConfigMap and Secret.', generatorOptions),
  generators: about('Configurations of plugins that make objects.', texts),
  transformers: about('Configurations of plugins that change objects.', texts),
  validators: about('Configurations of plugins that check objects.', texts),
  helmCharts: about('Charts to render. The operator must enable Helm.', list(chart)),
  helmGlobals: about('Where charts are looked for.', mapOf({ chartHome: text, configHome: text })),
  namespace: about('The namespace of every object that has one.'),
  namePrefix: about("Text to put before each object's name."),
  nameSuffix: about("Text to put after each object's name."),
  labels: about(
    'Labels for every object.',
    list(
      map(LABEL_FIELDS, {
        pairs,
        includeSelectors: flag,
        includeTemplates: flag,
        fields: list(mapOf({ group: text, version: text, kind: text, path: text, create: flag })),
      }),
    ),
  ),
  commonAnnotations: about('Annotations for every object.', pairs),
  patches: about('Strategic merge patches and JSON patches.', patches),
  images: about('New names, tags or digests for images.', images),
  replicas: about(
    'Replica counts, by the name of the workload.',
    list(map(REPLICA_FIELDS, { count: z.union([z.int(), z.string().regex(/\$\{/)]) })),
  ),
  replacements: about('Values to copy from one field into others.', list(replacement)),
  bases: replacedBy('resources', texts),
  commonLabels: replacedBy('labels', pairs),
  imageTags: replacedBy('images', images),
  patchesJson6902: replacedBy('patches', patches),
  patchesStrategicMerge: replacedBy('patches', texts),
  vars: replacedBy('replacements', list(anyMap)),
  helmChartInflationGenerator: replacedBy('helmCharts', list(anyMap)),
}).meta({ title: "A kustomization, with kustard's annotations" });

console.log(JSON.stringify(z.toJSONSchema(kustomization, { target: 'draft-7' }), null, 2));
