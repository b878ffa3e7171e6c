import { dirname } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { programError } from '../../secrets/program-errors.js';
import { type Address, readAddress, secretsOf } from '../network/address.js';
import { admit } from '../network/policy.js';
import { gitCredentials } from '../session/environment.js';
import type { Session } from '../session/session.js';
import { type GitCall, GitFailed, type GitOutput, gitOutput, runGit } from './run.js';

const MOST_REDIRECTS = 5;
const HEADER_VARIABLES = ['ARGOCD_GIT_AUTH_HEADER', 'ARGOCD_GIT_BEARER_AUTH_HEADER'];
const PROGRESS_OR_TRACE = /^.{0,80}(: +\d+% \(| packet: ).*$/gm;
const TRACE = { GIT_TRACE_CURL: '2', GIT_TRACE_CURL_NO_DATA: '1' };

/** One repository on a server, reached under the operator's rules and with the credentials that are due to it. */
export class GitRemote {
  private address: Address;
  private readonly secrets: string[];
  /** Where the repository is, after redirects. */
  location: string;

  constructor(
    readonly url: string,
    private readonly timeoutSeconds: number,
    private readonly session: Session,
  ) {
    this.location = url;
    this.address = admit(url, session.options);
    this.secrets = secretsOf(this.address);
    if (!/^(https?|ssh|git|file)$/.test(this.address.scheme)) {
      throw new KustardError(`${showUrl(url)} cannot be fetched: git is not used with ${this.address.scheme}://`);
    }
  }

  /** Runs `git <command> -- <url> <refs>`. */
  async contact(command: readonly string[], refs: readonly string[], call: GitCall): Promise<GitOutput> {
    const run = (base: GitCall): Promise<GitOutput> =>
      gitOutput([...command, '--', this.location, ...refs], this.prepare(base), this.session);
    for (let redirects = 0; ; redirects++) {
      try {
        return await run(call);
      } catch (error) {
        const redirected = error instanceof GitFailed && /returned error: 30[12378]/.test(error.stderr);
        if (!redirected || redirects === MOST_REDIRECTS) throw error;
        const traced = await run({ ...call, env: TRACE }).catch((failure: Partial<GitFailed>) => failure);
        if (!this.follow(traced.stderr ?? '')) throw error;
      }
    }
  }

  /** Runs a command in a fetched copy. A filter such as Git LFS may reach the server from there. */
  local(args: readonly string[], call: GitCall): Promise<string> {
    const config = [['remote.origin.url', this.location] as const];
    return runGit(args, this.prepare({ ...call, config }), this.session);
  }

  /** The error to show for a failed command. */
  explain(error: unknown, ref: string): unknown {
    if (!(error instanceof GitFailed)) return error;
    const shown = showUrl(this.url);
    if (/couldn't find remote ref|not our ref|Needed a single revision/.test(error.stderr)) {
      const hint = /^[0-9a-f]{6,39}$/.test(ref) ? 'A commit needs all 40 digits of its id.' : undefined;
      return new KustardError(`${shown} has no branch, tag or commit ${ref}`, undefined, hint);
    }
    const said = programError(error.stderr.replace(PROGRESS_OR_TRACE, ''), this.secrets);
    const denied = /could not read (Username|Password)|Authentication failed|Permission denied|error: 40[13]/.test(
      said,
    );
    const hint =
      denied && this.session.options.plugin
        ? "Argo CD's credentials need provideGitCreds, and go only to the host of the Application's own repository."
        : undefined;
    return new KustardError(`cannot fetch ${shown}${said && `:\n${said}`}`, undefined, hint);
  }

  /** Moves to where the first redirect in a trace of git's requests points. */
  private follow(trace: string): boolean {
    const target = /<= Recv header: location: *(\S+)/i.exec(trace)?.[1];
    const from = `${this.location.replace(/\/$/, '')}/info/refs`;
    if (!target || !URL.canParse(target, from)) return false;
    const next = new URL(target, from);
    if (!/^https?:$/.test(next.protocol) || !next.pathname.endsWith('/info/refs')) return false;
    const sameOrigin = next.origin === new URL(from).origin;
    const user = sameOrigin && this.address.userInfo ? `${this.address.userInfo}@` : '';
    const location = `${next.protocol}//${user}${next.host}${next.pathname.slice(0, -'/info/refs'.length)}`;
    this.address = admit(location, this.session.options);
    this.location = location;
    return true;
  }

  /** Argo CD's credentials are due only to the host of the Application's own repository, by the same protocol. */
  private isOnOwnHost(): boolean {
    const own = readAddress(this.session.options.plugin?.env.get('ARGOCD_APP_SOURCE_REPO_URL') ?? '');
    return own?.scheme === this.address.scheme && own.host === this.address.host;
  }

  private prepare(call: GitCall): GitCall {
    const { options } = this.session;
    const credentials = this.isOnOwnHost() ? gitCredentials(options) : {};
    const env = { ...credentials, ...call.env, GIT_CEILING_DIRECTORIES: dirname(call.cwd) };
    const config = [
      ...(call.config ?? []),
      // If kustard is killed, a git that waits for a silent server still ends.
      ['http.lowSpeedLimit', '1'] as const,
      ['http.lowSpeedTime', String(Math.min(Math.ceil(this.timeoutSeconds) + 1, 3600))] as const,
    ];
    if (options.plugin) Object.assign(env, { GIT_TERMINAL_PROMPT: '0' });
    if (options.plugin || options.operator['allowed-remotes'].length > 0) {
      // Git would follow a redirect anywhere and offer the credentials there. Git LFS goes where the repository says.
      config.push(['http.followRedirects', 'false']);
      Object.assign(env, { GIT_LFS_SKIP_SMUDGE: '1' });
    }
    // A credential helper would keep this request's password and hand it to the next.
    if (options.plugin && (credentials.GIT_ASKPASS || this.address.userInfo.includes(':'))) {
      config.push(['credential.helper', '']);
    }
    for (const header of HEADER_VARIABLES.flatMap((name) => credentials[name] ?? [])) {
      config.push(['http.extraHeader', header]);
      this.secrets.push(header.slice(header.lastIndexOf(' ') + 1));
    }
    return { ...call, env, config };
  }
}
