import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { remembered } from '../../collections/groups.js';
import { operatorEnvironment } from '../session/environment.js';
import type { Session } from '../session/session.js';
import { trustedCertificates } from './certificates.js';

/** Connections as kustomize makes them: through the operator's proxy, trusting the system's authorities. */
export function connections(session: Session): (url: URL) => Dispatcher {
  const env = operatorEnvironment(session.options);
  const proxy = (name: string): string => {
    const value = env[name] || env[name.toLowerCase()] || '';
    return !value || value.includes('://') ? value : `http://${value}`;
  };
  const made = new Map<string, Dispatcher>();
  session.onClose(() => Promise.all([...made.values()].map((dispatcher) => dispatcher.destroy())));

  return ({ protocol, hostname }) => {
    const secure = protocol === 'https:';
    const through = /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname)
      ? ''
      : proxy(secure ? 'HTTPS_PROXY' : 'HTTP_PROXY');
    return remembered(made, protocol + through, () => {
      const tls = secure ? { ca: trustedCertificates(env) } : {};
      if (!through) return new Agent({ connect: tls });
      const noProxy = env.NO_PROXY || env.no_proxy || '';
      return new EnvHttpProxyAgent({ httpProxy: through, httpsProxy: through, noProxy, connect: tls, requestTls: tls });
    });
  };
}
