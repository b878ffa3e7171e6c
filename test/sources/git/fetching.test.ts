import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { Checkout } from '../../../src/engine/interfaces/host.js';
import { gitServer, repository } from '../../support/git-server.js';
import { ENTRY, openRemote, processesWith, refusal, testFolder, testHost, textIn } from '../../support/host.js';
import { serve } from '../../support/web-server.js';

async function served() {
  const root = testFolder();
  const repo = repository(join(root, 'org/repo'), { 'base/a.yaml': 'one' });
  const server = await gitServer(root);
  return { root, repo, server, url: `${server.url}/org/repo` };
}

describe('a remote base', () => {
  it('is found by every kind of ref, a tag before a branch of its name', async () => {
    const { repo, url } = await served();
    repo.git('tag', '-a', '-m', 'first', 'v1');
    repo.git('branch', 'team/old');
    repo.git('update-ref', 'refs/pull/1/head', repo.first);
    repo.commit({ 'base/a.yaml': 'two' });
    repo.git('branch', 'v1');
    repo.git('branch', 'old');
    const operator = { 'cache-dir': testFolder() };
    const expected = { '': 'two', v1: 'one', 'heads/v1': 'two', old: 'two', 'team/old': 'one', 'pull/1/head': 'one' };
    for (const [ref, text] of [...Object.entries(expected), [repo.first, 'one']]) {
      const checkout = await openRemote(`${url}//base?ref=${ref}`, { operator });
      expect([textIn(checkout, 'a.yaml'), checkout.repo, checkout.ref]).toEqual([text, url, ref]);
    }
  });

  it.each(['', 'refs/pull/1/head'])('is looked up at the ref %j without a list of all pull requests', async (ref) => {
    const { repo, url, server } = await served();
    for (const number of [1, 2]) repo.git('update-ref', `refs/pull/${number}/head`, repo.first);
    const operator = { 'cache-dir': testFolder() };
    const read = async () => textIn(await openRemote(`${url}//base?ref=${ref}`, { operator }), 'a.yaml');
    expect([await read(), await read(), server.packsSent()]).toEqual(['one', 'one', 1]);
    repo.git('update-ref', 'refs/pull/1/head', repo.commit({ 'base/a.yaml': 'two' }));
    expect(await read()).toBe('two');
    expect(server.refsListed()).not.toContain('refs/pull/2/head');
  });

  it('comes from the cache at HEAD from a server with the first protocol', async () => {
    const { url, server } = await served();
    const processEnv = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'protocol.version', GIT_CONFIG_VALUE_0: '0' };
    const setup = { processEnv, operator: { 'cache-dir': testFolder() } };
    for (const _ of ['cold', 'warm']) expect(textIn(await openRemote(`${url}//base`, setup), 'a.yaml')).toBe('one');
    expect(server.packsSent()).toBe(1);
  });

  it('is found without a marker in its URL, and at a file:// URL', async () => {
    const { repo, url } = await served();
    expect(textIn(await openRemote(`${url}/base`), 'a.yaml')).toBe('one');
    expect(textIn(await openRemote(`file://${repo.folder}//base`), 'a.yaml')).toBe('one');
  });

  it('comes over ssh', async () => {
    const { root } = await served();
    const ssh = `#!/bin/sh\necho "$@" >> "$0.log"\nfor last; do :; done\ncd ${root} && exec sh -c "$last"\n`;
    const bin = testFolder({ ssh });
    const processEnv = { GIT_SSH_COMMAND: join(bin, 'ssh') };
    expect(textIn(await openRemote('git@git.test:org/repo/base', { processEnv }), 'a.yaml')).toBe('one');
    expect(textIn(await openRemote(`ssh://me@git.test:2222${root}/org/repo//base`, { processEnv }), 'a.yaml')).toBe(
      'one',
    );
    expect(readFileSync(join(bin, 'ssh.log'), 'utf8')).toMatch(/git@git.test git-upload-pack.*-p 2222 me@git.test/s);
  });

  it('is found at an old commit on a server that hands out only branches', async () => {
    const { repo } = await served();
    repo.commit({ 'base/a.yaml': 'two' });
    const processEnv = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'protocol.version', GIT_CONFIG_VALUE_0: '0' };
    expect(textIn(await openRemote(`file://${repo.folder}?ref=${repo.first}`, { processEnv }), 'base/a.yaml')).toBe(
      'one',
    );
  });

  it('is fetched once and is one tree, however often a build names its commit', async () => {
    const { url, server, repo } = await served();
    const host = testHost();
    const open = (rest: string) => host.remotes.open(url + rest, ENTRY) as Promise<Checkout>;
    const [a, b] = await Promise.all([open('//base'), open('//other')]);
    expect(b.files).toBe(a.files);
    expect((await open(`//base?ref=${repo.first}`)).files).toBe(a.files);
    expect(server.packsSent()).toBe(1);
    expect(a.files.show('base/a.yaml')).toBe(`${url}//base/a.yaml`);
  });

  it('is fetched side by side with others', async () => {
    const waiting: (() => void)[] = [];
    const server = await serve((_, response) => {
      waiting.push(() => response.writableEnded || response.writeHead(404).end());
      if (waiting.length >= 3) for (const answer of waiting) answer();
    });
    const host = testHost();
    const messages = await Promise.all(
      ['a', 'b', 'c'].map((name) => refusal(host.checkout({ repoUrl: `${server.url}/${name}` }))),
    );
    for (const message of messages) expect(message).toContain('not found');
  });

  it('keeps links inside the checkout, hides .git, and unpacks for programs', async () => {
    const { repo, url } = await served();
    repo.commit({ in: { link: 'base/a.yaml' }, out: { link: '../..' }, run: '#!/bin/sh\n' });
    const checkout = await testHost().checkout({ repoUrl: url, revision: 'main' });
    expect(['in', 'out', '.git/config'].map((name) => textIn(checkout, name))).toEqual(['one', 'outside', 'missing']);
    expect(checkout.files.show('base/a.yaml')).toBe('base/a.yaml');
    const folder = await checkout.files.onDisk();
    expect(readlinkSync(join(folder, 'in'))).toBe('base/a.yaml');
    expect(statSync(join(folder, 'run')).mode & 0o100).toBe(0o100);
  });

  it('has its files whose names are not UTF-8', async () => {
    const { repo, url } = await served();
    for (const name of ['caf\xe8', 'caf\xe9']) writeFileSync(Buffer.from(`${repo.folder}/${name}`, 'latin1'), 'x');
    repo.commit({});
    const operator = { 'cache-dir': testFolder() };
    for (const _ of ['cold', 'warm']) {
      const checkout = await openRemote(`${url}.git`, { operator });
      expect(checkout.files.list('.').map((name) => textIn(checkout, name))).toEqual(['folder', 'x', 'x']);
    }
  });

  it('reports progress, and its end', async () => {
    const { url } = await served();
    const lines: string[] = [];
    await openRemote(`${url}//base`, { onProgress: (line) => lines.push(line) });
    expect([lines[0], lines.at(-1)]).toEqual([`Fetching ${url}`, '']);
  });

  it('ignores the repository of a git hook that runs kustard', async () => {
    const { repo, url } = await served();
    const processEnv = { GIT_DIR: join(repo.folder, '.git'), GIT_INDEX_FILE: join(repo.folder, 'index') };
    expect(textIn(await openRemote(`${url}//base`, { processEnv }), 'a.yaml')).toBe('one');
    expect(repo.git('status', '--short', '--branch')).toBe('## main');
  });
});

describe('submodules', () => {
  it('come at their recorded commits, nested ones too, unless the URL declines', async () => {
    const { root, repo, url, server } = await served();
    const inner = repository(join(root, 'org/inner'), { 'c.yaml': 'inner' });
    const lib = repository(join(root, 'org/lib'), { 'b.yaml': 'pinned' });
    repo.addSubmodule('vendor/lib', '../lib', lib.addSubmodule('inner', `${server.url}/org/inner`, inner.first));
    lib.commit({ 'b.yaml': 'later' });
    const operator = { 'cache-dir': testFolder() };
    for (const _ of ['cold', 'warm']) {
      const checkout = await openRemote(`${url}//vendor/lib`, { operator });
      expect([textIn(checkout, 'b.yaml'), textIn(checkout, 'inner/c.yaml')]).toEqual(['pinned', 'inner']);
    }
    expect(server.packsSent()).toBe(3);
    expect(textIn(await openRemote(`${url}//vendor/lib?submodules=false`, { operator }), 'b.yaml')).toBe('missing');
  });

  it("cannot lead from a server to this machine's disk", async () => {
    const { root, repo, url } = await served();
    const lib = repository(join(root, 'lib'), {});
    repo.addSubmodule('lib', lib.folder, lib.first);
    expect(await refusal(openRemote(`${url}//base`))).toMatch(/the submodule lib of .*from this disk/);
  });
});

describe('a fetch that fails', () => {
  it('names the line, the URL and the missing ref', async () => {
    const { url, repo } = await served();
    const missing = (ref: string) => refusal(openRemote(`${url}//base?ref=${ref}`));
    expect(await missing('nope')).toBe(`app/kustomization.yaml:2: ${url} has no branch, tag or commit nope\n`);
    expect(await missing('a'.repeat(40))).toContain('has no branch, tag or commit aaaa');
    expect(await missing(repo.first.slice(0, 8))).toContain('all 40 digits');
  });

  it('names a server that is down', async () => {
    const { url, server } = await served();
    server.stop();
    expect(await refusal(openRemote(`${url}//base`))).toContain(`app/kustomization.yaml:2: cannot fetch ${url}:`);
  });

  it('names the limit that a repository passes', async () => {
    const { url } = await served();
    expect(await refusal(openRemote(`${url}//base`, { operator: { 'max-entries': 1 } }))).toContain('max-entries');
    expect(await refusal(openRemote(`${url}//base`, { operator: { 'max-unpacked-size': 2 } }))).toContain('too large');
  });

  it('stops at a pack that is too large', async () => {
    const { repo, url } = await served();
    repo.commit({ noise: randomBytes(100_000) });
    const operator = { 'max-archive-size': 50_000 };
    expect(await refusal(openRemote(`${url}//base`, { operator }))).toContain('max-archive-size');
  });

  it('gets no more time from its URL than the operator gives a build', async () => {
    const { url } = await serve(() => {});
    const message = await refusal(openRemote(`${url}/repo.git?timeout=1h`, { operator: { timeout: 0.3 } }));
    expect(message).toContain('KUSTARD_TIMEOUT');
  });

  it('says when git or the temporary folder is missing', async () => {
    const { repo } = await served();
    const url = `file://${repo.folder}`;
    expect(await refusal(openRemote(url, { processEnv: { PATH: testFolder() } }))).toContain('git is not on PATH');
    expect(await refusal(openRemote(url, { tempDir: join(repo.folder, 'base/a.yaml/x') }))).toContain(
      'temporary folder',
    );
  });
});

describe.skipIf(!existsSync('/proc/self'))('a server that hangs', () => {
  it('times out and leaves nothing behind', async () => {
    const server = await serve(() => {});
    const tempDir = testFolder();
    const host = testHost({ tempDir });
    const message = await refusal(host.remotes.open(`${server.url}/org/repo.git?timeout=500ms`, ENTRY));
    expect(message).toContain(
      `app/kustomization.yaml:2: cannot fetch ${server.url}/org/repo.git: timed out after 0.5 s`,
    );
    await host.close();
    await expect.poll(() => processesWith(`${server.host}/`)).toEqual([]);
    expect(readdirSync(tempDir)).toEqual([]);
  });

  it('is left when the build is cancelled', async () => {
    const server = await serve(() => {});
    const cancel = new AbortController();
    const opening = openRemote(`${server.url}/org/repo.git`, { signal: cancel.signal });
    await expect.poll(() => server.requests.length, { timeout: 20_000 }).toBe(1);
    cancel.abort(new Error('cancelled'));
    await expect(opening).rejects.toThrow('cancelled');
    await expect.poll(() => processesWith(`${server.host}/`)).toEqual([]);
  });
});
