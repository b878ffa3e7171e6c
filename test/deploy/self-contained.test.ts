import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linkSelfContained } from '../../src/tools/self-contained.js';
import { testFolder } from '../support/host.js';
import { readYaml } from './manifests.js';

describe.skipIf(process.platform !== 'linux')('the self-contained folder', () => {
  function launch(args, { cwd = '.', env = {} } = {}) {
    const folder = join(testFolder(), "it's here");
    linkSelfContained('.', folder);
    const options = { cwd, env: { PATH: '/nowhere', ...env }, encoding: 'utf8' };
    return { folder, stdout: execFileSync(join(folder, 'bin/kustomize'), args, options) };
  }

  test('runs with nothing on PATH, and builds', () => {
    expect(launch(['--version']).stdout).toContain(readYaml('package.json').version);
    expect(launch(['build', 'examples/shop/base/web']).stdout).toContain('Welcome to the shop');
  });

  test("loads none of the machine's libraries", () => {
    const logs = testFolder();
    const { folder } = launch(['--version'], { env: { LD_DEBUG: 'libs', LD_DEBUG_OUTPUT: join(logs, 'log') } });
    const log = execFileSync('cat', readdirSync(logs), { cwd: logs, encoding: 'utf8' });
    // The shell's own come first, up to where it starts the folder's loader.
    const loaded = log.split(/transferring control: \S*sh\n/)[1].match(/(?<=calling init: ).*/g);
    expect(loaded.length).toBeGreaterThan(2);
    expect(loaded.filter((path) => !path.startsWith(`${folder}/lib/`))).toEqual([]);
  });
});
