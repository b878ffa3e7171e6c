import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gitServer, repository } from '../../support/git-server.js';
import { openRemote, refusal, testFolder, textIn } from '../../support/host.js';
import { basic, redirector } from '../../support/web-server.js';

const LOGIN = 'deploy:s3cret-word';

async function served(login?: string) {
  const root = testFolder();
  const repo = repository(join(root, 'org/repo'), { 'a.yaml': 'one' });
  const server = await gitServer(root, login);
  return {
    root,
    repo,
    server,
    url: `${server.url}/org/repo.git`,
    withLogin: `http://${LOGIN}@${server.host}/org/repo.git`,
  };
}

/** What Argo CD sends for an Application whose repository is at `url`. */
function argoRequest(url: string) {
  const askpass = '#!/bin/sh\ncase "$1" in Username*) echo deploy;; *) echo "$ARGOCD_GIT_ASKPASS_NONCE";; esac\n';
  return {
    ARGOCD_APP_SOURCE_REPO_URL: `${url}/org/app.git`,
    GIT_ASKPASS: join(testFolder({ askpass }), 'askpass'),
    ARGOCD_GIT_ASKPASS_NONCE: 's3cret-word',
  };
}

const logins = (server: { requests: { authorization: string | undefined }[] }) =>
  server.requests.flatMap(({ authorization }) => authorization ?? []);

describe("Argo CD's credentials", () => {
  it("open a repository on the Application's own host", async () => {
    const { url, server } = await served(LOGIN);
    expect(textIn(await openRemote(url, { plugin: argoRequest(server.url) }), 'a.yaml')).toBe('one');
    const plugin = { ARGOCD_APP_SOURCE_REPO_URL: url, ARGOCD_GIT_AUTH_HEADER: `Authorization: ${basic(LOGIN)}` };
    expect(textIn(await openRemote(url, { plugin }), 'a.yaml')).toBe('one');
  });

  it('reach no other host, directly, by a redirect or through a submodule', async () => {
    const other = await served(LOGIN);
    const own = await served(LOGIN);
    own.repo.addSubmodule('lib', other.url, other.repo.first);
    const moved = await redirector(other.server.url);
    for (const [home, url] of [
      [own.server.url, other.url],
      [own.server.url, own.url],
      [moved.url, `${moved.url}/org/repo.git`],
    ] as const) {
      const plugin = argoRequest(home);
      // The stock server mixes the request's variables into the process's.
      expect(await refusal(openRemote(url, { plugin, processEnv: plugin }))).toContain('could not read Username');
    }
    expect(other.server.requests.length).toBeGreaterThanOrEqual(3);
    expect(logins(other.server)).toEqual([]);
  });

  it("are not kept by the operator's credential helper", async () => {
    const { url, server } = await served(LOGIN);
    const processEnv = { HOME: testFolder({ '.gitconfig': '[credential]\nhelper = store\n' }) };
    await openRemote(url, { plugin: argoRequest(server.url), processEnv });
    expect(await refusal(openRemote(url, { plugin: {}, processEnv }))).toContain('provideGitCreds');
  });

  it("are the only request variables that git sees, and the ssh command only for the Application's host", async () => {
    const bin = testFolder({
      ssh: '#!/bin/sh\necho operator >&2; exit 1\n',
      argo: '#!/bin/sh\necho "argo [$NODE_OPTIONS$GIT_TRACE]" >&2; exit 1\n',
    });
    const plugin = {
      ARGOCD_APP_SOURCE_REPO_URL: 'git@own.test:a/b',
      GIT_SSH_COMMAND: join(bin, 'argo'),
      NODE_OPTIONS: 'x',
      GIT_TRACE: '1',
    };
    const setup = { plugin, processEnv: { GIT_SSH_COMMAND: join(bin, 'ssh') } };
    expect(await refusal(openRemote('ssh://git@own.test/a/c', setup))).toContain('argo []');
    expect(await refusal(openRemote('git@other.test:a/c', setup))).toContain('operator');
  });
});

describe('a private repository', () => {
  it('is served from the cache only to a request that can reach it', async () => {
    const { url, withLogin, repo, server } = await served(LOGIN);
    const setup = { operator: { 'cache-dir': testFolder() }, plugin: {} };
    await openRemote(withLogin, setup);
    for (const ref of ['main', repo.first]) {
      expect(await refusal(openRemote(`${url}?ref=${ref}`, setup))).toContain('cannot fetch');
      expect(textIn(await openRemote(`${withLogin}?ref=${ref}`, setup), 'a.yaml')).toBe('one');
    }
    expect(server.packsSent()).toBe(1);
  });

  it("is not served through another repository's URL or submodule", async () => {
    const secret = await served(LOGIN);
    const open = await served();
    const id = secret.repo.commit({ 'b.yaml': 'private' });
    const setup = { operator: { 'cache-dir': testFolder() }, plugin: {} };
    await openRemote(secret.withLogin, setup);
    expect(await refusal(openRemote(`${open.url}?ref=${id}`, setup))).toContain('has no branch, tag or commit');
    open.repo.addSubmodule('lib', secret.url, id);
    expect(await refusal(openRemote(open.url, setup))).toContain('the submodule lib');
  });

  it('leaves its password out of errors, progress, names and the cache', async () => {
    const { withLogin, server } = await served(LOGIN);
    const cache = testFolder();
    const seen: string[] = [];
    const setup = { operator: { 'cache-dir': cache }, onProgress: (line: string) => seen.push(line) };
    const checkout = await openRemote(withLogin, setup);
    seen.push(checkout.repo, checkout.files.show('a.yaml'));
    const wrong = [
      `${withLogin}?ref=nope`,
      withLogin.replace('deploy:', ''),
      withLogin.replace('word', 'other'),
      withLogin.replace('-', '/'),
    ];
    for (const url of wrong) seen.push(await refusal(openRemote(url, setup)));
    server.stop();
    seen.push(await refusal(openRemote(withLogin, setup)));
    for (const name of readdirSync(join(cache, 'snapshots-1')))
      seen.push(readFileSync(join(cache, 'snapshots-1', name), 'latin1'));
    expect(seen.join('\n')).not.toContain('s3cret');
  });
});

describe("the operator's rules", () => {
  it('can turn remotes off, cached ones too', async () => {
    const { url, server } = await served();
    const cache = testFolder();
    await openRemote(url, { operator: { 'cache-dir': cache } });
    server.requests.length = 0;
    expect(await refusal(openRemote(url, { operator: { 'cache-dir': cache, remotes: false } }))).toContain(
      'KUSTARD_REMOTES',
    );
    expect(server.requests).toEqual([]);
  });

  it('hold for redirects and submodules', async () => {
    const other = await served();
    const own = await served();
    own.repo.addSubmodule('lib', other.url, other.repo.first);
    const moved = await redirector(other.server.url);
    const allowed = [own.server.host, moved.host];
    for (const url of [other.url, own.url, `${moved.url}/org/repo.git`]) {
      const message = await refusal(openRemote(url, { operator: { 'allowed-remotes': allowed } }));
      expect(message).toContain(`${other.url} cannot be fetched: it is not among the allowed remotes`);
    }
    expect(other.server.requests).toEqual([]);
    const operator = { 'allowed-remotes': [...allowed, `${other.server.host}/org/*`] };
    expect(textIn(await openRemote(`${moved.url}/org/repo.git`, { operator }), 'a.yaml')).toBe('one');
  });

  it('never let a plugin read file://', async () => {
    const { repo } = await served();
    const setup = { plugin: {}, operator: { 'allowed-remotes': ['file:///'] } };
    expect(await refusal(openRemote(`file://${repo.folder}`, setup))).toContain('a plugin does not read file://');
  });
});
