import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { KustardError } from '../../../src/diagnostics/error.js';
import { showUrl } from '../../../src/diagnostics/show-url.js';
import { parseGitUrl, submoduleUrl } from '../../../src/sources/git/url.js';
import { admit } from '../../../src/sources/network/policy.js';
import { hostOptions } from '../../support/host.js';

describe('git URLs', () => {
  it.each([
    ['https://git.test/org/repo//a/b?ref=v1', 'https://git.test/org/repo', 'a/b', 'v1'],
    ['https://git.test/org/repo/a/b?version=v2', 'https://git.test/org/repo', 'a/b', 'v2'],
    ['https://git.test/org/team/repo.git/a?version=v2&ref=f%2Fx', 'https://git.test/org/team/repo.git', 'a', 'f/x'],
    ['https://git.test:8443/repo.git//a', 'https://git.test:8443/repo.git', 'a', ''],
    ['https://me@git.test/org/project/_git/repo/a', 'https://me@git.test/org/project/_git/repo', 'a', ''],
    ['https://git.test/org/project/_git/repo//a', 'https://git.test/org/project/_git/repo', 'a', ''],
    ['https://me:pw@github.com/org/repo//a', 'https://me:pw@github.com/org/repo', 'a', ''],
    ['git::HTTPS://git.test/org/repo', 'https://git.test/org/repo', '', ''],
    ['github.com/org/repo/a?ref=main', 'https://github.com/org/repo', 'a', 'main'],
    ['github.com:org/repo/.github/a', 'https://github.com/org/repo', '.github/a', ''],
    ['http://GitHub.com/org/repo', 'https://github.com/org/repo', '', ''],
    ['git@github.com/org/repo/a', 'git@github.com:org/repo', 'a', ''],
    ['ssh://git@github.com/org/repo//a', 'git@github.com:org/repo', 'a', ''],
    ['org-12@git.test:org/repo.git/a', 'org-12@git.test:org/repo.git', 'a', ''],
    ['git@git.test:/srv/repo.git//a', 'git@git.test:/srv/repo.git', 'a', ''],
    ['ssh://git@git.test:2222/org/repo.git//a', 'ssh://git@git.test:2222/org/repo.git', 'a', ''],
    ['ssh://git@[::1]:2222/org/repo', 'ssh://git@[::1]:2222/org/repo', '', ''],
    ['file:///srv/my repos/a/b', 'file:///srv/my repos/a/b', '', ''],
    ['file:///srv/repo//a?ref=x', 'file:///srv/repo', 'a', 'x'],
  ])('reads %s', (url, repo, path, ref) => {
    expect(parseGitUrl(url)).toEqual({ repo, path, ref, timeoutSeconds: 27, submodules: true });
  });

  it('reads timeout and submodules, and falls back on their defaults', () => {
    const read = (query: string) => parseGitUrl(`github.com/a/b?${query}`);
    const timeouts = ['61', '1m30s', '500ms', '1.5h', '0', '-3', 'soon'].map(
      (it) => read(`timeout=${it}`).timeoutSeconds,
    );
    expect(timeouts).toEqual([61, 90, 0.5, 5400, 27, 27, 27]);
    expect(['false', '0', 'true', 'no'].map((it) => read(`submodules=${it}`).submodules)).toEqual([
      false,
      false,
      true,
      true,
    ]);
  });

  it.each([
    ['https://git.test/repo', 'names no git repository'],
    ['git.test/org/repo', 'names no git repository'],
    ['https://git.test/org/repo//a/../..', 'leaves its repository'],
    ['https://git.test/org/repo?ref=--upload-pack=x', 'not the name of a branch'],
    ['https://git.test/org/repo?ref=a:b', 'not the name of a branch'],
    ['ssh://-oProxyCommand=x/org/repo', 'not a valid URL'],
    ['git@git.test:-o/repo', 'not a valid URL'],
    ['me@folder/../../srv/repo.git', 'not a valid URL'],
    ['ssh://github.com/:helper/repo', 'not a valid URL'],
    ['ssh://git.test/a%40[other.test]/repo', 'not a valid URL'],
    ['https://git.test\\@other.test/org/repo', 'not a valid URL'],
  ])('refuses %s', (url, reason) => {
    expect(() => parseGitUrl(url)).toThrow(reason);
  });

  it('gives a safe result or a clean error for any text', () => {
    const pieces =
      'https:// ssh:// file:// git:: git@ github.com a.test / // : @ .git _git/ .. ? & ref= timeout= - % [ ] # \\ \n é 9';
    const piece = fc.oneof(
      { arbitrary: fc.constantFrom(...pieces.split(' ')), weight: 9 },
      fc.string({ maxLength: 3 }),
    );
    const start = fc.constantFrom('', 'https://a.test/', 'git@a.test:', 'ssh://', 'github.com/');
    let accepted = 0;
    const property = fc.property(start, fc.array(piece, { maxLength: 12 }), (first, rest) => {
      try {
        const { repo, ref, timeoutSeconds } = parseGitUrl(first + rest.join(''));
        accepted++;
        expect(repo).toMatch(/^((https?|ssh|file):\/\/|([a-z][a-z0-9-]*@)?(\w[\w.-]*|\[.*\]):(?!:))/i);
        expect(ref).not.toMatch(/^-|:/);
        expect(timeoutSeconds).toBeGreaterThan(0);
      } catch (error) {
        if (!(error instanceof KustardError)) throw error;
      }
    });
    fc.assert(property, { seed: 1, numRuns: 20_000 });
    expect(accepted).toBeGreaterThan(500);
  });

  it('ends on very long text', () => {
    for (const piece of ['a', '/', ':', '@', '.git', '1', '?timeout=1', '%41']) {
      expect(() => parseGitUrl(`https://${piece.repeat(200_000)}\n`)).toThrow(KustardError);
    }
  });

  it.each([
    ['https://u:p@git.test/org/repo.git', '../lib.git', 'https://u:p@git.test/org/lib.git'],
    ['git@git.test:org/repo', '../../team/lib', 'git@git.test:team/lib'],
    ['file:///srv/repo', './lib', 'file:///srv/repo/lib'],
  ])('resolves a submodule of %s at %s', (parent, url, resolved) => {
    expect(submoduleUrl(parent, url)).toBe(resolved);
  });
});

it.each([
  ['https://me:secret@git.test/a/b?ref=v1', 'https://git.test/a/b?ref=v1'],
  ['https://secret@git.test/a/b@v1', 'https://git.test/a/b@v1'],
  ['https://me:sec/ret@git.test/a/b', 'https://git.test/a/b'],
  ['https://me@mail.test:sec@ret@git.test/a', 'https://git.test/a'],
  ['ssh://git:secret@git.test:22/a', 'ssh://git@git.test:22/a'],
  ['https://git.test:8443/a@b?token=secret&secret', 'https://git.test:8443/a@b?token=***&***'],
  ['git@git.test:a/b', 'git@git.test:a/b'],
])('shows %s without its secrets', (url, shown) => {
  expect(showUrl(url)).toBe(shown);
});

it.each([
  ['git.test/acme/*', 'https://git.test/acme/repo.git', true],
  ['git.test/acme/*', 'git@GIT.test:acme/repo', true],
  ['git.test/acme', 'https://git.test:443/acme/team/repo', true],
  ['git.test/acme/repo.git', 'https://git.test/acme/repo/a.yaml', true],
  ['git@git.test:acme/app-*', 'ssh://git@git.test/acme/app-one', true],
  ['*.git.test', 'oci://eu.git.test/charts', true],
  ['git.test:*', 'https://git.test:8443/a', true],
  ['file:///srv', 'file:///srv/repo', true],
  ['git.test/acme', 'https://git.test/acme-not/repo', false],
  ['git.test/acme/*', 'https://git.test/acme/../other/repo', false],
  ['git.test/acme/*', 'https://git.test/acme/%2e%2e%2fother/repo', false],
  ['git.test', 'https://git.test.other.test/a', false],
  ['git.test', 'https://git.test@other.test/a', false],
  ['git.test', 'https://other.test#@git.test/a', false],
  ['git.test', 'https://git.test:8443/a', false],
  ['*.git.test', 'https://other.test/.git.test', false],
  ['https://git.test', 'http://git.test/a', false],
  ['*', 'file:///srv/repo', false],
])('the allowed remote %s, asked about %s, says %s', (pattern, url, allowed) => {
  const ask = () => admit(url, hostOptions({ operator: { 'allowed-remotes': [pattern] } }));
  if (allowed) expect(ask).not.toThrow();
  else expect(ask).toThrow('not among the allowed remotes');
});
