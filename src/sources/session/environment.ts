import type { HostOptions } from './options.js';

export type Variables = Record<string, string>;

/** What Argo CD sends with `provideGitCreds`. */
const GIT_CREDENTIALS = new Set([
  'ARGOCD_ASK_PASS_SOCK',
  'ARGOCD_BINARY_NAME',
  'ARGOCD_GIT_ASKPASS_NONCE',
  'ARGOCD_GIT_AUTH_HEADER',
  'ARGOCD_GIT_BEARER_AUTH_HEADER',
  'GIT_ASKPASS',
  'GIT_SSH_COMMAND',
  'GIT_SSL_CAINFO',
  'GIT_SSL_CERT',
  'GIT_SSL_KEY',
  'GIT_SSL_NO_VERIFY',
  'SOCKS5_PASSWD',
  'SOCKS5_USER',
]);

/** What describes the Application. */
const APPLICATION_VARIABLE = /^(ARGOCD_APP_|ARGOCD_ENV_|PARAM_|KUBE_VERSION$|KUBE_API_VERSIONS$)[^=\0]*$/;

function requestVariables({ plugin }: HostOptions, wanted: (name: string) => boolean): Variables {
  return Object.fromEntries([...(plugin?.env ?? [])].filter(([name, value]) => wanted(name) && !value.includes('\0')));
}

/** The operator's variables. The stock server mixes the request's into the process's own, so those are taken out. */
export function operatorEnvironment({ processEnv, plugin }: HostOptions): Variables {
  const fromRequest = (name: string, value: string): boolean =>
    plugin?.env.get(name) === value && (GIT_CREDENTIALS.has(name) || APPLICATION_VARIABLE.test(name));
  return Object.fromEntries(
    Object.entries(processEnv).flatMap(([name, value]) =>
      value === undefined || fromRequest(name, value) ? [] : [[name, value]],
    ),
  );
}

export function applicationVariables(options: HostOptions): Variables {
  return requestVariables(options, (name) => APPLICATION_VARIABLE.test(name));
}

export function gitCredentials(options: HostOptions): Variables {
  return requestVariables(options, (name) => GIT_CREDENTIALS.has(name));
}
