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

/** Fills `$NAME` and `${NAME}` as Argo CD does in kustomize options: unknown names are empty, and `$$` is `$`. */
export function expandBuildVariables(text: string, env: Environment): string {
  return text.replace(REFERENCE, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    if (name === '$') return '$';
    return BUILD_VARIABLES.includes(name) ? (env.get(name) ?? '') : '';
  });
}

/** An entry of an Application's `plugin.env`. */
export interface EnvEntry {
  readonly name: string;
  readonly value: string;
}

/** Adds what Argo CD adds once it knows the commit: the revision's variables, and then `plugin.env`, which may use them. */
export function addRevisionVariables(env: Map<string, string>, commit: string, pluginEnv: readonly EnvEntry[]): void {
  env.set('ARGOCD_APP_REVISION', commit);
  env.set('ARGOCD_APP_REVISION_SHORT', commit.slice(0, 7));
  env.set('ARGOCD_APP_REVISION_SHORT_8', commit.slice(0, 8));
  for (const { name, value } of pluginEnv) env.set(USER_PREFIX + name, expandBuildVariables(value, env));
}
