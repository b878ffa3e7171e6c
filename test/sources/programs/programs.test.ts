import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { FunctionCall } from '../../../src/engine/interfaces/host.js';
import { diskTree } from '../../../src/sources/trees/disk.js';
import { ENTRY, type Files, processesWith, refusal, type Setup, testFolder, testHost } from '../../support/host.js';

async function run(script: string, call: Partial<FunctionCall> = {}, setup: Setup = {}) {
  const outer = testFolder({ 'root/app/fn': `#!/bin/sh\n${script}\n`, 'root/app/text': '', other: '#!/bin/sh\n' });
  const folder = { files: diskTree(join(outer, 'root')), path: 'app' };
  const plain = { command: './fn', folder, args: [], env: new Map(), input: '', secrets: [] };
  return String(await testHost(setup).programs.runFunction({ ...plain, ...call }, ENTRY));
}

describe('a function', () => {
  it('runs in its folder with its input, arguments and variables', async () => {
    const call = { input: 'in', args: ['$(a); b'], env: new Map([['A', 'c']]) };
    expect(await run('echo "$(cat) $1 $A $(basename "$PWD")"', call)).toBe('in $(a); b c app\n');
  });

  it("sees the operator's and the Application's variables, and no other of the request", async () => {
    const plugin = { ARGOCD_ENV_STAGE: 'prod', NODE_OPTIONS: 'x', ARGOCD_GIT_AUTH_HEADER: 'secret', PATH: '/nowhere' };
    const processEnv = { AGE_KEY: 'key', ARGOCD_GIT_AUTH_HEADER: 'secret' };
    const script = 'echo $ARGOCD_ENV_STAGE $AGE_KEY $NODE_OPTIONS $ARGOCD_GIT_AUTH_HEADER | cat';
    expect(await run(script, {}, { plugin, processEnv })).toBe('prod key\n');
  });

  it('finds a variable that is too long for Linux in a file', async () => {
    const plugin = { KUBE_API_VERSIONS: 'a/v1,'.repeat(40_000) };
    const script = 'echo "${KUBE_API_VERSIONS-unset} $(wc -c < "$KUBE_API_VERSIONS_FILE")"';
    expect(await run(script, {}, { plugin })).toMatch(/^unset +200000\n$/);
  });

  it('fails with its last words, without the secrets that it was given', async () => {
    expect(await refusal(run('echo partial; echo "bad: hunter2" >&2; exit 3', { secrets: ['hunter2'] }))).toBe(
      'app/kustomization.yaml:2: the function ./fn failed with exit status 3:\nbad: ***\n',
    );
    expect(await refusal(run('kill -9 $$'))).toContain('signal SIGKILL');
  });

  it.each([
    ['../../other', 'is outside the repository'],
    ['./absent', 'is not a file'],
    ['./text', 'permission denied'],
    ['fn', 'Write ./fn'],
  ])('cannot be %s', async (command, reason) => {
    expect(await refusal(run('', { command }))).toContain(reason);
  });

  it('need not read its input', async () => {
    expect(await run('echo done', { input: 'x'.repeat(1 << 20) })).toBe('done\n');
  });

  it('is stopped when it prints too much', async () => {
    expect(await refusal(run('yes', {}, { operator: { 'max-output-size': 100_000 } }))).toContain('max-output-size');
  });

  it.skipIf(!existsSync('/proc/self'))('leaves no process behind, whether it hangs or ends', async () => {
    const seconds = `59.${process.pid}`;
    expect(await refusal(run(`sleep ${seconds}; :`, {}, { operator: { 'exec-timeout': 0.3 } }))).toContain(
      'exec-timeout',
    );
    expect(await run(`sleep ${seconds} >&2 & echo done`, {}, { processGroups: true })).toBe('done\n');
    const holdingOutput = run(
      `sleep ${seconds} & echo done`,
      {},
      { processGroups: true, operator: { 'exec-timeout': 0.3 } },
    );
    expect(await refusal(holdingOutput)).toContain('exec-timeout');
    await expect.poll(() => processesWith(seconds)).toEqual([]);
  });

  it.each([true, false])('is heard out when its filter outlives it (process groups: %s)', async (processGroups) => {
    expect(await run('echo first; (sleep 1.3; echo second) &', {}, { processGroups })).toBe('first\nsecond\n');
  });
});

describe('an exec plugin', () => {
  async function runPlugin(installed: Files, apiVersion = 'team.test/v1', kind = 'Maker') {
    const call = { apiVersion, kind, config: 'a: b', args: ['one'], input: '', secrets: [] };
    const { programs } = testHost({ processEnv: { XDG_CONFIG_HOME: testFolder(installed) } });
    return String(await programs.runPlugin({ ...call, folder: { files: diskTree(testFolder()), path: '.' } }, ENTRY));
  }
  const PATH = 'kustomize/plugin/team.test/v1/maker/Maker';

  it('gets its configuration as a file and as a variable', async () => {
    const script = '#!/bin/sh\necho "$(cat "$1"), $KUSTOMIZE_PLUGIN_CONFIG_STRING, $2"\n';
    expect(await runPlugin({ [PATH]: script })).toBe('a: b, a: b, one\n');
  });

  it('must be a program in the plugin folder', async () => {
    expect(await refusal(runPlugin({}))).toContain('team.test/v1/maker/Maker');
    expect(await refusal(runPlugin({ [`${PATH}.so`]: '' }))).toContain('is a Go plugin');
    expect(await refusal(runPlugin({ [PATH]: '', 'up/Up': '#!/bin/sh\n' }, '../..', 'Up'))).toContain(
      'is not a plugin',
    );
  });
});
