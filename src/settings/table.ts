/**
 * Every setting, once. Its flag (`--name`), its variable (`KUSTARD_NAME`), its annotation (`kustard/name`), its
 * plugin parameter, the help text and the reference page all come from here.
 */

import { REPAIRS } from './repairs.js';

interface Described {
  readonly title: string;
  readonly help: string;
}

export type SettingDefinition = Described &
  (
    | { readonly type: 'switch'; readonly default: boolean }
    | { readonly type: 'choice'; readonly default: string; readonly choices: readonly string[] }
    | { readonly type: 'text'; readonly default: string }
    /** Comma-separated in a variable; a flag may also be repeated. `items` are the only ones allowed. */
    | { readonly type: 'list'; readonly default: readonly string[]; readonly items?: readonly string[] }
    /** `bytes` takes the suffixes Ki, Mi and Gi. */
    | { readonly type: 'count' | 'bytes' | 'seconds'; readonly default: number }
  );

type Table = Readonly<Record<string, SettingDefinition>>;

export type ValuesOf<T extends Table> = {
  readonly [Name in keyof T]: T[Name] extends { readonly choices: readonly (infer Choice)[] }
    ? Choice
    : T[Name]['type'] extends 'switch'
      ? boolean
      : T[Name]['type'] extends 'text'
        ? string
        : T[Name]['type'] extends 'list'
          ? readonly string[]
          : number;
};

const MIB = 1024 * 1024;

/** What an application may choose for itself. */
export const APP_SETTINGS = {
  'name-tracking': {
    type: 'choice',
    default: 'generated',
    choices: ['generated', 'all', 'off'],
    title: 'Name tracking',
    help: 'A replacement that copies a name writes the final one: for generated objects, for all objects, or never.',
  },
  'env-files': {
    type: 'choice',
    default: 'unquote',
    choices: ['unquote', 'dotenv', 'literal'],
    title: 'Env files',
    help: 'How env files are read: without the quotes around a value, as dotenv does, or to the letter.',
  },
  compat: {
    type: 'switch',
    default: false,
    title: 'Match kustomize',
    help: "Change the defaults to give kustomize's objects: no name tracking, literal env files, no repairs unless named, and bare dates as timestamps.",
  },
  repair: {
    type: 'list',
    default: [],
    items: ['all', ...Object.keys(REPAIRS)],
    title: 'Repairs',
    help: 'The faults of kustomize to repair, by name, or all. A repair can change live objects.',
  },
  strict: {
    type: 'switch',
    default: false,
    title: 'Strict',
    help: 'Fail, instead of warning, when a patch, replacement target or images entry matches nothing.',
  },
  'crd-aware': {
    type: 'switch',
    default: false,
    title: 'Custom resources',
    help: 'Merge lists and follow name references in custom resources too.',
  },
  substitute: {
    type: 'switch',
    default: false,
    title: 'Substitute variables',
    help: "Fill ${VAR} and ${VAR:=default} in values from the Application's variables.",
  },
  validate: {
    type: 'switch',
    default: false,
    title: 'Validate',
    help: "Let the plugin fail a render in which kustard check finds errors, for the cluster's Kubernetes version.",
  },
  sops: {
    type: 'choice',
    default: 'generators',
    choices: ['generators', 'all', 'off'],
    title: 'SOPS',
    help: 'What is decrypted: the files of KSOPS generators, every encrypted file that the build reads, or nothing.',
  },
  'allow-empty': {
    type: 'switch',
    default: false,
    title: 'Allow an empty result',
    help: 'Let the plugin return no objects. With pruning, that deletes the application.',
  },
} as const satisfies Table;

/** What widens access. Only a variable or a flag sets these. */
export const ACCESS_SETTINGS = {
  'load-restrictor': {
    type: 'choice',
    default: 'LoadRestrictionsRootOnly',
    choices: ['LoadRestrictionsRootOnly', 'LoadRestrictionsNone'],
    title: 'Load restrictor',
    help: 'Whether a kustomization may read files outside its own folder. A plugin never reads outside the repository.',
  },
  'enable-helm': { type: 'switch', default: false, title: 'Helm', help: 'Render helmCharts.' },
  'helm-command': { type: 'text', default: 'helm', title: 'Helm program', help: 'The helm program, version 3 or 4.' },
  'helm-kube-version': {
    type: 'text',
    default: '',
    title: 'Kubernetes version for Helm',
    help: "The Kubernetes version for charts that name none. As a plugin, the default is the cluster's.",
  },
  'helm-api-versions': {
    type: 'list',
    default: [],
    title: 'API versions for Helm',
    help: "The API versions for charts that name none. As a plugin, the default is the cluster's.",
  },
  'helm-debug': { type: 'switch', default: false, title: 'Helm debugging', help: 'Run helm with --debug.' },
  'enable-alpha-plugins': {
    type: 'switch',
    default: false,
    title: 'Plugins',
    help: "Run exec plugins from kustomize's plugin folder. As in kustomize, it turns Helm on unless that is set.",
  },
  'enable-exec': {
    type: 'switch',
    default: false,
    title: 'Exec functions',
    help: 'With enable-alpha-plugins, run the programs that KRM function configurations name.',
  },
  'sops-command': { type: 'text', default: 'sops', title: 'SOPS program', help: 'The sops program.' },
  'sops-keys': {
    type: 'text',
    default: '',
    title: 'SOPS keys',
    help: "A folder with a subfolder of keys for each Argo CD project. A request uses only its own project's.",
  },
  remotes: {
    type: 'switch',
    default: true,
    title: 'Remote sources',
    help: 'Fetch git repositories, files and charts from the network.',
  },
  'allowed-remotes': {
    type: 'list',
    default: [],
    title: 'Allowed remotes',
    help: 'The only remotes that may be fetched, such as github.com/acme/*. Empty allows all.',
  },
  'cache-dir': {
    type: 'text',
    default: '',
    title: 'Cache folder',
    help: "Where fetched repositories and charts are kept. The default is kustard in the user's cache folder.",
  },
} as const satisfies Table;

/** What one build may use. Only a variable or a flag sets these. */
export const LIMITS = {
  'max-file-size': { type: 'bytes', default: 32 * MIB, title: 'File size', help: 'The largest file that is read.' },
  'max-archive-size': {
    type: 'bytes',
    default: 512 * MIB,
    title: 'Packed archive size',
    help: 'The largest archive that Argo CD may send.',
  },
  'max-unpacked-size': {
    type: 'bytes',
    default: 1024 * MIB,
    title: 'Unpacked archive size',
    help: 'The most that an archive may unpack to.',
  },
  'max-entries': {
    type: 'count',
    default: 500_000,
    title: 'Archive entries',
    help: 'The most files, folders and links in an archive.',
  },
  'max-nesting': { type: 'count', default: 200, title: 'Nesting', help: 'How deep maps and lists may nest.' },
  'max-alias-nodes': {
    type: 'count',
    default: 1_000_000,
    title: 'Alias growth',
    help: 'How many values the aliases of one file may add.',
  },
  'max-values': {
    type: 'count',
    default: 3_000_000,
    title: 'Values',
    help: 'How many values one build may read from all its files. A map or a list counts as two.',
  },
  'max-include-depth': {
    type: 'count',
    default: 100,
    title: 'Include depth',
    help: 'How deep bases and components may include one another.',
  },
  'max-includes': {
    type: 'count',
    default: 50_000,
    title: 'Includes',
    help: 'How many bases and components one build may visit, repeats counted.',
  },
  'max-objects': { type: 'count', default: 100_000, title: 'Objects', help: 'How many objects one build may load.' },
  'max-output-size': {
    type: 'bytes',
    default: 100 * MIB,
    title: 'Output size',
    help: 'The most that a build, helm or a function may produce.',
  },
  'max-cache-size': {
    type: 'bytes',
    default: 2048 * MIB,
    title: 'Cache size',
    help: 'The size above which the least recently used repositories and charts leave the cache folder.',
  },
  timeout: { type: 'seconds', default: 300, title: 'Build time', help: 'The longest that one build may take.' },
  'exec-timeout': {
    type: 'seconds',
    default: 60,
    title: 'Program time',
    help: 'The longest that one run of helm or of a function may take.',
  },
} as const satisfies Table;

/** How the plugin runs. Only a variable or a flag sets these. */
export const SIDECAR_SETTINGS = {
  discovery: {
    type: 'choice',
    default: 'auto',
    choices: ['auto', 'marked', 'requested', 'all', 'off'],
    title: 'Discovery',
    help: 'Which kustomizations discovery matches. auto is marked under serve, and requested under the stock server.',
  },
  'plugin-sockets': {
    type: 'switch',
    default: true,
    title: 'Plugin sockets',
    help: "Whether serve opens the plugin's sockets. Without them it is a stand-alone preview service.",
  },
  'git-credentials': {
    type: 'switch',
    default: false,
    title: 'Git credentials',
    help: "Whether serve asks Argo CD for the credentials of an Application's repository, as provideGitCreds does.",
  },
  'http-host': { type: 'text', default: '127.0.0.1', title: 'HTTP address', help: 'Where serve listens for HTTP.' },
  'http-port': { type: 'count', default: 8086, title: 'HTTP port', help: 'The port for probes, metrics and previews.' },
  workers: {
    type: 'count',
    default: 0,
    title: 'Workers',
    help: "How many builds run at once. 0 follows the container's CPU limit.",
  },
  'worker-memory': {
    type: 'bytes',
    default: 768 * MIB,
    title: 'Worker memory',
    help: 'The largest heap that one worker may use.',
  },
  'max-queue': { type: 'count', default: 100, title: 'Queue', help: 'How many requests may wait for a worker.' },
  'parse-cache-size': {
    type: 'bytes',
    default: 64 * MIB,
    title: 'Parse cache',
    help: 'How much memory each worker may spend on files that it keeps parsed.',
  },
} as const satisfies Table;

export const OPERATOR_SETTINGS = { ...ACCESS_SETTINGS, ...LIMITS, ...SIDECAR_SETTINGS };

export type AppSettings = ValuesOf<typeof APP_SETTINGS>;
export type Limits = ValuesOf<typeof LIMITS>;
export type OperatorSettings = ValuesOf<typeof OPERATOR_SETTINGS>;

export function defaultsOf<T extends Table>(table: T): ValuesOf<T> {
  return Object.fromEntries(Object.entries(table).map(([name, setting]) => [name, setting.default])) as ValuesOf<T>;
}

/** The defaults, with those that are given in their place. */
export function operatorSettings(given: Partial<OperatorSettings> = {}): OperatorSettings {
  const chosen = Object.entries(given).filter(([, value]) => value !== undefined);
  // In kustomize, plugins bring Helm with them.
  return {
    ...defaultsOf(OPERATOR_SETTINGS),
    'enable-helm': given['enable-alpha-plugins'] ?? false,
    ...Object.fromEntries(chosen),
  };
}

export function variableName(setting: string): string {
  return `KUSTARD_${setting.toUpperCase().replaceAll('-', '_')}`;
}
