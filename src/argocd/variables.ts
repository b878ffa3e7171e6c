import { KustardError } from '../diagnostics/error.js';
import type { Place } from '../diagnostics/place.js';
import { didYouMean } from '../diagnostics/suggest.js';
import type { ApplicationSource, EnvEntry } from './source/source.js';

/** The variables of one request. Under the stock server they lie on top of the sidecar's own. */
export type Environment = ReadonlyMap<string, string>;

const BUILD_VARIABLES = [
  'ARGOCD_APP_NAME',
  'ARGOCD_APP_NAMESPACE',
  'ARGOCD_APP_PROJECT_NAME',
  'ARGOCD_APP_REVISION',
  'ARGOCD_APP_REVISION_SHORT',
  'ARGOCD_APP_REVISION_SHORT_8',
  'ARGOCD_APP_SOURCE_PATH',
  'ARGOCD_APP_SOURCE_REPO_URL',
  'ARGOCD_APP_SOURCE_TARGET_REVISION',
];
const CLUSTER_VARIABLES = ['KUBE_VERSION', 'KUBE_API_VERSIONS'];
const USER_PREFIX = 'ARGOCD_ENV_';

/** What `substitute` can read. Names are listed, not matched by prefix: the sidecar may have a KUBE_TOKEN of its own. */
export function substitutionVariables(env: Environment): Map<string, string> {
  const variables = new Map<string, string>();
  for (const [name, value] of env) {
    if (name.startsWith(USER_PREFIX)) variables.set(name.slice(USER_PREFIX.length), value);
  }
  for (const name of [...BUILD_VARIABLES, ...CLUSTER_VARIABLES]) {
    const value = env.get(name);
    if (value !== undefined) variables.set(name, value);
  }
  return variables;
}

/** A reference as Go's os.Expand finds it: in braces, an unclosed brace, one special character, or a word. */
const REFERENCE = /\$(?:\{([^}]*)\}|\{|([*#$@!?\d-]|\w+))/g;

/** Fills `$NAME` and `${NAME}` as Argo CD does: unknown names are empty, and `$$` is `$`. */
function expand(text: string, valueFor: (name: string) => string | undefined): string {
  return text.replace(REFERENCE, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    return name === '$' ? '$' : (valueFor(name) ?? '');
  });
}

/** For kustomize options, which read the build variables and the Application's own, and none of the sidecar's. */
export function expandBuildVariables(text: string, env: Environment): string {
  return expand(text, (name) => (BUILD_VARIABLES.includes(name) || name.startsWith(USER_PREFIX) ? env.get(name) : ''));
}

/** The variables in a kustomize option that `expandBuildVariables` does not know, each with a hint. */
export function unknownVariables(text: string, env: Environment): [name: string, hint: string | undefined][] {
  const names = [...text.matchAll(REFERENCE)].map(([, braced, bare]) => braced ?? bare ?? '');
  const known = [...BUILD_VARIABLES, ...[...env.keys()].filter((name) => name.startsWith(USER_PREFIX))];
  return names
    .filter((name) => /^[A-Za-z_]/.test(name) && !known.includes(name))
    .map((name) => [name, env.has(USER_PREFIX + name) ? `Write $${USER_PREFIX}${name}.` : didYouMean(name, known)]);
}

/** For Argo CD's call about parameters, which lacks most build variables. */
export function withStandIns(env: Environment): Environment {
  return new Map([...BUILD_VARIABLES.map((name) => [name, 'unknown'] as const), ...env]);
}

/** A Kubernetes version as Argo CD passes it on: the numbers alone, so `v1.30.2-eks-1` is `1.30.2`. */
export function normalizeKubeVersion(version: string, place?: Place): string {
  if (!version) return '';
  const numbers = /^\s*v?((?:0|[1-9]\d*)(?:\.\d+)+)/.exec(version)?.[1];
  if (!numbers) {
    throw new KustardError(`${JSON.stringify(version)} is no Kubernetes version`, place, 'Write it as 1.33 or 1.33.2.');
  }
  return numbers.replace(/\.0+(?=\d)/g, '.');
}

/** Adds what Argo CD adds once it knows the commit: the revision's variables, and then `plugin.env`, which may use them. */
export function addRevisionVariables(env: Map<string, string>, commit: string, pluginEnv: readonly EnvEntry[]): void {
  env.set('ARGOCD_APP_REVISION', commit);
  env.set('ARGOCD_APP_REVISION_SHORT', commit.slice(0, 7));
  env.set('ARGOCD_APP_REVISION_SHORT_8', commit.slice(0, 8));
  if (env.has('KUBE_VERSION')) env.set('KUBE_VERSION', normalizeKubeVersion(env.get('KUBE_VERSION') ?? ''));
  const valueFor = (name: string): string | undefined =>
    BUILD_VARIABLES.includes(name) || CLUSTER_VARIABLES.includes(name) ? env.get(name) : '';
  for (const { name, value } of pluginEnv) env.set(USER_PREFIX + name, expand(value, valueFor));
}

/** What Argo CD knows of an Application beside its source. */
export interface AppFacts {
  /** `<namespace>_<name>` for an Application outside Argo CD's namespace. */
  readonly name: string;
  /** The destination's. */
  readonly namespace: string;
  readonly project: string;
  readonly commit: string;
  readonly kubeVersion?: string | undefined;
  readonly apiVersions?: readonly string[] | undefined;
}

/** The variables with which Argo CD renders a source. */
export function appVariables(app: AppFacts, source: ApplicationSource): Environment {
  const env = new Map([
    ['ARGOCD_APP_NAME', app.name],
    ['ARGOCD_APP_NAMESPACE', app.namespace],
    ['ARGOCD_APP_PROJECT_NAME', app.project],
    ['ARGOCD_APP_SOURCE_REPO_URL', source.repoURL],
    ['ARGOCD_APP_SOURCE_PATH', source.path],
    ['ARGOCD_APP_SOURCE_TARGET_REVISION', source.targetRevision],
    ['KUBE_VERSION', app.kubeVersion ?? ''],
    ['KUBE_API_VERSIONS', app.apiVersions?.join(',') ?? ''],
  ]);
  addRevisionVariables(env, app.commit, source.plugin?.env ?? []);
  return env;
}
