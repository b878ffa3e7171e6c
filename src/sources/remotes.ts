import { remembered } from '../collections/groups.js';
import { KustardError } from '../diagnostics/error.js';
import { showUrl } from '../diagnostics/show-url.js';
import type { Checkout } from '../engine/interfaces/host.js';
import type { Checkouts } from './git/checkouts.js';
import { checkFolder, checkRef, DEFAULT_TIMEOUT_SECONDS, type GitUrl, parseGitUrl } from './git/url.js';
import type { Download } from './http/download.js';
import { type FetchQueue, fetchQueue } from './network/fetch-queue.js';
import type { Session } from './session/session.js';
import { TimedOut } from './system/deadline.js';

/** A repository and a revision given apart, as in an Application's source. */
export interface GitSource {
  readonly repoUrl: string;
  /** A branch, tag or commit. The default is `HEAD`. */
  readonly revision?: string | undefined;
  readonly path?: string | undefined;
}

/** The result of one way to read a URL, or its refusal. A server that is silent is not asked in a second way. */
async function attempt<T>(work: () => T | Promise<T>): Promise<T | KustardError> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof KustardError && !(error instanceof TimedOut)) return error;
    throw error;
  }
}

function roughText(bytes: Uint8Array): string {
  // Without its zero bytes, UTF-16 reads like the rest.
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1').replaceAll('\0', '');
}

/** Git hosts answer a repository's URL with a page, such as the one for logging in. */
function isWebPage(bytes: Uint8Array): boolean {
  return /^[\s\xef\xbb\xbf]*</.test(roughText(bytes.subarray(0, 4096)));
}

function holdsObjects(bytes: Uint8Array): boolean {
  return !isWebPage(bytes) && /\bkind["']?\s*:/.test(roughText(bytes));
}

/** Git repositories and downloads for one build. */
export class RemoteSources {
  private readonly queue: FetchQueue;
  private readonly downloads = new Map<string, Promise<Uint8Array>>();
  private checkouts: Promise<Checkouts> | undefined;
  private downloader: Promise<Download> | undefined;

  constructor(private readonly session: Session) {
    this.queue = fetchQueue(session);
  }

  /** As in kustomize, an HTTP URL is a file if it serves objects, and otherwise a repository. */
  async open(url: string, root: boolean): Promise<Uint8Array | Checkout> {
    if (!/^https?:\/\//i.test(url)) return this.repository(parseGitUrl(url), root);
    const parsed = await attempt(() => parseGitUrl(url));
    const path = (url.split('?', 1)[0] as string).replace(/^https?:\/\/[^/]*/i, '');
    const namesFile = /\.(ya?ml|json)$/i.test(path);
    const namesRepository = !namesFile && /\/\/|\.git(\/|$)|\/_git\//.test(path);
    const asRepository = async (): Promise<Checkout | KustardError> =>
      parsed instanceof KustardError ? parsed : attempt(() => this.repository(parsed, root));
    const seconds = parsed instanceof KustardError ? undefined : parsed.timeoutSeconds;

    // Where the URL leaves little doubt, the download that kustomize starts with is saved.
    const early = namesRepository ? await asRepository() : undefined;
    if (early && !(early instanceof KustardError)) return early;
    const file = await attempt(() => this.download(url, seconds));
    if (!(file instanceof KustardError) && holdsObjects(file)) return file;
    const repository = early ?? (await asRepository());
    if (!(repository instanceof KustardError)) return repository;

    const meantAsFile = namesFile || (parsed instanceof KustardError && !namesRepository && !/[?&]ref=/.test(url));
    if (file instanceof KustardError) throw meantAsFile ? file : repository;
    if (meantAsFile || !(namesRepository || isWebPage(file) || /[?&](ref|version)=/.test(url))) return file;
    throw repository;
  }

  download(url: string, seconds = DEFAULT_TIMEOUT_SECONDS): Promise<Uint8Array> {
    return remembered(this.downloads, url, async () => {
      this.downloader ??= import('./http/download.js').then(({ downloader }) => downloader(this.session));
      const download = await this.downloader;
      return this.queue(url, seconds, (signal) =>
        this.session.lookUps.run(`GET ${showUrl(url)}`, seconds, signal, () => download(url, signal)),
      );
    });
  }

  async checkout({ repoUrl, revision = '', path = '' }: GitSource): Promise<Checkout> {
    checkRef(revision);
    checkFolder(path);
    const url = { repo: repoUrl, path: path.replace(/^\/+/, ''), ref: revision };
    return this.repository({ ...url, timeoutSeconds: DEFAULT_TIMEOUT_SECONDS, submodules: true }, true);
  }

  private async repository(url: GitUrl, root: boolean): Promise<Checkout> {
    this.checkouts ??= import('./git/checkouts.js').then(({ Checkouts }) => new Checkouts(this.session, this.queue));
    return (await this.checkouts).open(url, root);
  }
}
