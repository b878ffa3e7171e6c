import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, cleanEnv, commitAll, PROJECT } from '../support/cli.js';
import { testFolder } from '../support/host.js';

const sessions = ['docs/commands.md', 'docs/diff-and-explain.md'].flatMap((page) =>
  [...readFileSync(join(PROJECT, page), 'utf8').matchAll(/^(`{3,})console\n([\s\S]*?)^\1$/gm)].map((match) => match[2]),
);

test.each(sessions.map((session) => [session.split('\n')[0], session]))(
  'the manual is right about %s',
  (_, session) => {
    const [root, bin] = [testFolder(), testFolder()];
    cpSync(join(PROJECT, 'examples/shop'), root, { recursive: true });
    commitAll(root);
    symlinkSync(BIN, join(bin, 'kustard'));
    const lines = session.split(/(?<=\n)/);
    const script = lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2));
    const env = cleanEnv({ PATH: bin + delimiter + process.env.PATH });
    const { stdout } = spawnSync('sh', ['-c', script.join('')], { cwd: root, env, encoding: 'utf8' });
    expect(stdout).toBe(lines.filter((line) => !line.startsWith('$ ')).join(''));
  },
);
