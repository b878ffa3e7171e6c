import { KustardError } from '../diagnostics/error.js';
import { NOWHERE, type Place } from '../diagnostics/place.js';
import { showUrl } from '../diagnostics/show-url.js';
import type { Checkout, Helm, Host, Programs, Remotes, Sops } from '../engine/interfaces/host.js';
import type { GitSource } from './remotes.js';
import type { HostOptions } from './session/options.js';
import type { Session } from './session/session.js';

export type { GitSource, HostOptions };

export interface OpenHost extends Host {
  readonly remotes: Remotes;
  readonly helm: Helm;
  readonly programs: Programs;
  readonly sops: Sops;
  /** Opens the URL that a person named as the thing to build. Messages show its files by their paths alone. */
  openRoot(url: string): Promise<Uint8Array | Checkout>;
  checkout(source: GitSource): Promise<Checkout>;
  /** Stops what still runs and removes the build's scratch files. Checkouts cannot be read afterwards. */
  close(): Promise<void>;
}

/** Git, HTTP, Helm, sops and functions for one build. Each part loads when it is first used. */
export function createHost(options: HostOptions): OpenHost {
  let opened: Promise<Session> | undefined;
  let closed = false;

  function part<Part>(load: (session: Session) => Promise<Part>) {
    let loaded: Promise<Part> | undefined;
    return async <T>(place: Place, use: (part: Part) => Promise<T>, url?: string): Promise<T> => {
      if (closed) throw new KustardError('the build has ended', place);
      opened ??= import('./session/session.js').then(({ Session }) => new Session(options));
      const session = await opened;
      loaded ??= load(session);
      const ready = await loaded;
      return session.serve(place, async () => use(ready), url && showUrl(url));
    };
  }

  const remotes = part(async (session) => new (await import('./remotes.js')).RemoteSources(session));
  const helm = part(async (session) => new (await import('./helm/helm.js')).Charts(session));
  const programs = part(async (session) => new (await import('./programs/functions.js')).Functions(session));
  const sops = part(async (session) => new (await import('./sops/sops.js')).SopsProgram(session));
  return {
    remotes: {
      open: (url, place) => remotes(place, (part) => part.open(url, false), url),
      download: (url, place) => remotes(place, (part) => part.download(url), url),
    },
    openRoot: (url) => remotes(NOWHERE, (part) => part.open(url, true), url),
    checkout: (source) => remotes(NOWHERE, (part) => part.checkout(source), source.repoUrl),
    helm: {
      pull: (chart, place) => helm(place, (part) => part.pull(chart), chart.repo),
      template: (release, place) => helm(place, (part) => part.template(release)),
    },
    sops: { decrypt: (file, place) => sops(place, (part) => part.decrypt(file)) },
    programs: {
      has: (program) => programs(NOWHERE, async (part) => part.has(program)),
      runFunction: (call, place) => programs(place, (part) => part.runFunction(call)),
      runPlugin: (call, place) => programs(place, (part) => part.runPlugin(call)),
    },
    async close() {
      closed = true;
      await (await opened)?.close();
    },
  };
}
