/** The manual's examples that are no terminal sessions. */
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, cleanEnv, commitAll, PROJECT } from '../support/cli.js';
import { installed, testFolder } from '../support/host.js';
import { REPO_URL } from './support.js';

const block = (page, language) =>
  new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\`$`, 'ms').exec(readFileSync(join(PROJECT, 'docs', page), 'utf8'))[1];

/** Runs a program in a checkout of the fleet, from which a change has removed one site. */
function inFleet(program, ...args) {
  const [root, bin] = [testFolder(), testFolder()];
  cpSync(join(PROJECT, 'examples/fleet'), root, { recursive: true });
  commitAll(root);
  spawnSync('git', ['remote', 'add', 'origin', REPO_URL], { cwd: root });
  spawnSync('git', ['update-ref', 'refs/remotes/origin/main', 'HEAD'], { cwd: root });
  rmSync(join(root, 'sites/lab.yaml'));
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(PROJECT, join(root, 'node_modules/kustard'));
  symlinkSync(BIN, join(bin, 'kustard'));
  const env = cleanEnv({ PATH: bin + delimiter + process.env.PATH });
  return spawnSync(program, args, { cwd: root, env, encoding: 'utf8' });
}

test('the two commands for any CI write a comment, and pass', () => {
  const { status, stdout } = inFleet('sh', '-ec', `${block('pull-requests.md', 'sh')}cat kustard.md`);
  expect([status, stdout]).toEqual([0, expect.stringContaining('2 objects would be pruned')]);
});

test('the bot refuses a change that prunes', () => {
  const { status, stdout } = inFleet(process.execPath, '--input-type=module', '-e', block('pull-requests.md', 'js'));
  expect([status, stdout]).toEqual([1, expect.stringContaining('2 objects would be pruned')]);
});

test.skipIf(!installed('kustomize'))('the comparison with kustomize runs (needs kustomize)', () => {
  expect(inFleet('sh', '-c', block('diff.md', 'sh')).stdout).toContain('3 equal, 0 different');
});
