/** The command lines of `kustomize edit`. */

export interface Syntax {
  readonly args: string;
  readonly summary: string;
  /** Each flag with its help. One without a value is a switch, and one whose value ends in `…` may be repeated. */
  readonly flags?: Readonly<Record<string, string>>;
}

const FORCE = { '-f, --force': 'Overwrite a key that is there.' };
const IGNORE = { '-i, --ignore-non-existence': 'Do not mind a key that is not there.' };
const NAMESPACE = { '--namespace <name>': "The entry's namespace." };
const LITERAL = { '--from-literal <key=value…>': 'A key and its value.' };
const SET_DATA = { ...LITERAL, ...NAMESPACE, '--new-namespace <name>': 'Move the entry to this namespace.' };
const ADD_DATA = {
  ...LITERAL,
  '--from-file <[key=]path…>': 'Files, separated by commas. Globs work.',
  '--from-env-file <path>': 'A file of KEY=value lines.',
  ...NAMESPACE,
  '--disableNameSuffixHash': 'Add no hash to the name.',
};
const PATCH = {
  '--path <file>': 'The file that holds the patch.',
  '--patch <text>': 'The patch itself.',
  '--group <group>': "The target's API group.",
  '--version <version>': "The target's API version.",
  '--kind <kind>': "The target's kind.",
  '--name <name>': "The target's name.",
  '--namespace <name>': "The target's namespace.",
  '--label-selector <selector>': "The target's labels.",
  '--annotation-selector <selector>': "The target's annotations.",
};

const SET = {
  image: { args: '<image...>', summary: 'Set images, each as [old=]name[:tag][@digest]. A * keeps that part.' },
  replicas: { args: '<name=count...>', summary: 'Set the replicas of workloads.' },
  namespace: { args: '<name>', summary: 'Set namespace.' },
  nameprefix: { args: '<prefix>', summary: 'Set namePrefix.' },
  namesuffix: { args: '<suffix>', summary: 'Set nameSuffix.' },
  label: { args: '<key:value...>', summary: 'Set keys of commonLabels.' },
  annotation: { args: '<key:value...>', summary: 'Set keys of commonAnnotations.' },
  configmap: { args: '<name>', summary: 'Change an entry of configMapGenerator.', flags: SET_DATA },
  secret: { args: '<name>', summary: 'Change an entry of secretGenerator.', flags: SET_DATA },
  buildmetadata: { args: '<options>', summary: 'Set buildMetadata to options, separated by commas.' },
} satisfies Record<string, Syntax>;

const ADD = {
  resource: {
    args: '<path...>',
    summary: 'Add to resources. Globs work.',
    flags: { '--no-verify': 'Add each path as it is written, even if nothing is there.' },
  },
  base: { args: '<folders>', summary: 'Add folders, separated by commas, to resources.' },
  component: { args: '<path...>', summary: 'Add to components. Globs work.' },
  generator: { args: '<path...>', summary: 'Add to generators. Globs work.' },
  transformer: { args: '<path...>', summary: 'Add to transformers. Globs work.' },
  patch: { args: '', summary: 'Add an entry to patches.', flags: PATCH },
  label: {
    args: '<key:value...>',
    summary: 'Add keys to commonLabels, or to labels.',
    flags: {
      ...FORCE,
      '--without-selector': 'Add them to labels, which leaves selectors alone.',
      '--include-templates': 'With --without-selector, still label templates.',
    },
  },
  annotation: { args: '<key:value...>', summary: 'Add keys to commonAnnotations.', flags: FORCE },
  configmap: {
    args: '<name>',
    summary: 'Add an entry to configMapGenerator, or data to one.',
    flags: { ...ADD_DATA, '--behavior <behavior>': 'One of create, merge and replace.' },
  },
  secret: {
    args: '<name>',
    summary: 'Add an entry to secretGenerator, or data to one.',
    flags: { ...ADD_DATA, '--type <type>': "A new Secret's type. Default: Opaque." },
  },
  buildmetadata: { args: '<options>', summary: 'Add options, separated by commas, to buildMetadata.' },
} satisfies Record<string, Syntax>;

const REMOVE = {
  resource: { args: '<path...>', summary: 'Remove from resources. Globs work.' },
  component: { args: '<path...>', summary: 'Remove from components. Globs work.' },
  transformer: { args: '<path...>', summary: 'Remove from transformers. Globs work.' },
  patch: { args: '', summary: 'Remove the entry of patches that has this patch and target.', flags: PATCH },
  label: { args: '<keys>', summary: 'Remove keys, separated by commas, from commonLabels.', flags: IGNORE },
  annotation: { args: '<keys>', summary: 'Remove keys, separated by commas, from commonAnnotations.', flags: IGNORE },
  configmap: {
    args: '<names>',
    summary: 'Remove entries, separated by commas, from configMapGenerator.',
    flags: NAMESPACE,
  },
  secret: { args: '<names>', summary: 'Remove entries, separated by commas, from secretGenerator.', flags: NAMESPACE },
  buildmetadata: { args: '<options>', summary: 'Remove options, separated by commas, from buildMetadata.' },
} satisfies Record<string, Syntax>;

export const VERBS = {
  set: { summary: 'Set a field of the kustomization.', subjects: SET },
  add: { summary: 'Add to a field of the kustomization.', subjects: ADD },
  remove: { summary: 'Remove from a field of the kustomization.', subjects: REMOVE },
};

export type Verb = keyof typeof VERBS;
