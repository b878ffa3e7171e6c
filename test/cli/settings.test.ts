import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { kustard, objectsIn, PROJECT } from '../support/cli.js';
import { testFolder } from '../support/host.js';

const QUOTED = '"hello"';

function app(annotations = '{}') {
  return testFolder({
    'kustomization.yaml': `metadata: {annotations: ${annotations}}\nconfigMapGenerator: [{name: a, envs: [a.env]}]\n`,
    'a.env': `A=${QUOTED}\n`,
    'literal.env': '# For the sidecar\nexport KUSTARD_ENV_FILES="literal"\n',
    '.env': 'KUSTARD_ENV_FILES=literal\n',
  });
}

test.each([
  ['the default, whatever .env says', '{}', [], {}, 'hello'],
  ['an env file', '{}', ['--env-file', 'literal.env'], {}, QUOTED],
  ['a variable over an env file', '{}', ['--env-file', 'literal.env'], { KUSTARD_ENV_FILES: 'unquote' }, 'hello'],
  ['an empty variable is unset', '{}', [], { KUSTARD_ENV_FILES: '' }, 'hello'],
  ['an annotation over a variable', '{kustard/env-files: unquote}', [], { KUSTARD_ENV_FILES: 'literal' }, 'hello'],
  ['a flag over an annotation', '{kustard/env-files: unquote}', ['--env-files', 'literal'], {}, QUOTED],
  ['a bare switch takes no argument', '{}', ['--compat', '.'], {}, QUOTED],
  ['=false over a variable', '{}', ['--compat=false'], { KUSTARD_COMPAT: 'true' }, 'hello'],
])('%s', (_, annotations, flags, env, value) => {
  const { stdout, stderr } = kustard(['build', ...flags], app(annotations), env);
  expect(stderr).toBe('');
  expect(objectsIn(stdout)[0].data.A).toBe(value);
});

test.each([
  [['--env-files', 'literl'], {}, /--env-files must be one of .*\nDid you mean literal\?/],
  [['--strict=maybe'], {}, /--strict must be true or false/],
  [[], { KUSTARD_MAX_FILE_SIZE: '1MB' }, /KUSTARD_MAX_FILE_SIZE must be a size/],
  [['--max-file-size', '10'], { KUSTARD_MAX_FILE_SIZE: '1Mi' }, /max-file-size is 10 bytes/],
])('refuses %j %j', (flags, env, message) => {
  expect(kustard(['build', ...flags], app(), env)).toEqual({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(message),
  });
});

test("warns of a misspelt variable, but not of a Service's", () => {
  const env = { KUSTARD_ALLOWED_REMOTE: 'x', KUSTARD_PORT: 'tcp://10.0.0.1:80', KUSTARD_SERVICE_HOST: '10.0.0.1' };
  expect(kustard(['build'], app(), env)).toMatchObject({
    status: 0,
    stderr: 'warning: KUSTARD_ALLOWED_REMOTE is no setting. Did you mean KUSTARD_ALLOWED_REMOTES?\n',
  });
});

test('docs/settings.md is what src/tools/settings-page.ts prints', () => {
  const args = ['--import', 'tsx', 'src/tools/settings-page.ts'];
  const page = execFileSync(process.execPath, args, { cwd: PROJECT, encoding: 'utf8' });
  expect(readFileSync(join(PROJECT, 'docs/settings.md'), 'utf8')).toBe(page);
});

test('docs/repairs.md is what src/tools/repairs-page.ts prints', () => {
  const page = execFileSync(process.execPath, ['--import', 'tsx', 'src/tools/repairs-page.ts'], {
    cwd: PROJECT,
    encoding: 'utf8',
  });
  expect(readFileSync(join(PROJECT, 'docs/repairs.md'), 'utf8')).toBe(page);
});
