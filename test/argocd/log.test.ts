import { expect, test } from 'vitest';
import { createLog } from '../../src/argocd/log.js';

function linesWith(env: Record<string, string>) {
  const lines: string[] = [];
  const log = createLog(new Map(Object.entries(env)), { write: (line) => lines.push(line) });
  for (const level of ['debug', 'info', 'warn', 'error'] as const)
    log[level]({ app: 'a "b"\nc', count: 2 }, '100%s\nso');
  return lines;
}

test.each([
  [{}, ['info', 'warning', 'error']],
  [{ ARGOCD_CMP_SERVER_LOGLEVEL: 'DEBUG' }, ['debug', 'info', 'warning', 'error']],
  [{ ARGOCD_LOG_LEVEL: 'warning' }, ['warning', 'error']],
  [{ ARGOCD_LOG_LEVEL: 'debug', ARGOCD_CMP_SERVER_LOGLEVEL: 'error' }, ['error']],
  [{ ARGOCD_LOG_LEVEL: 'loud' }, ['info', 'warning', 'error']],
])('%j logs %j', (env, levels) => {
  expect(linesWith(env).map((line) => JSON.parse(line).level)).toEqual(levels);
});

test("JSON lines have Argo CD's fields", () => {
  expect(JSON.parse(linesWith({})[0])).toEqual({
    level: 'info',
    msg: '100%s\nso',
    time: expect.stringMatching(/^\d{4}-\d\d-\d\dT/),
    app: 'a "b"\nc',
    count: 2,
  });
});

test('a text line stays one line', () => {
  const [line] = linesWith({ ARGOCD_CMP_SERVER_LOGFORMAT: 'text' });
  expect(line.replace(/^time="[^"]+" /, '')).toBe('level=info msg="100%s\\nso" app="a \\"b\\"\\nc" count=2\n');
});
