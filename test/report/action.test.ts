import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { DEPLOYMENT, PROJECT } from '../support/cli.js';
import { repository } from '../support/git-server.js';
import { testFolder, writeTree } from '../support/host.js';
import { serve } from '../support/web-server.js';
import { application, REPO_URL } from './support.js';

const ACTION = parse(readFileSync(join(PROJECT, 'action.yml'), 'utf8'));
const DEFAULTS = Object.fromEntries(Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default]));
const FILES = {
  'argocd/web.json': application('web'),
  'web/kustomization.yaml': 'resources: [web.yaml]\n',
  'web/web.yaml': DEPLOYMENT,
};
const SCALED = { 'web/web.yaml': DEPLOYMENT.replace('replicas: 1', 'replicas: 2') };

/** A pull request with GitHub's comment routes, and a way to run the action's last step on it. */
async function pullRequest(comments = [], mayWrite = true) {
  const server = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const answer = (status, body = {}) => response.writeHead(status).end(JSON.stringify(body));
    const route = `${request.method} ${pathname.replace('/repos/acme/fleet/issues/', '')}`;
    const page = Number(searchParams.get('page'));
    if (request.headers.authorization !== 'Bearer t0ken') return answer(401);
    if (route === 'GET 7/comments') return answer(200, comments.slice((page - 1) * 100, page * 100));
    if (!mayWrite || request.method === 'GET') return answer(403);
    const { body } = await json(request);
    if (route === 'POST 7/comments') comments.push({ id: comments.length, user: { type: 'Bot' }, body });
    else comments[Number(/^PATCH comments\/(\d+)$/.exec(route)[1])].body = body;
    return answer(200);
  });
  const repo = repository(testFolder(), FILES);
  repo.git('remote', 'add', 'origin', REPO_URL);
  repo.git('update-ref', 'refs/remotes/origin/main', 'HEAD');

  async function run(changes, inputs = {}) {
    writeTree(repo.folder, changes);
    const temp = testFolder({ event: '{"pull_request": {"number": 7}}', summary: '', output: '' });
    const env = {
      PATH: process.env.PATH,
      REVIEW_INPUTS: JSON.stringify({ ...DEFAULTS, token: 't0ken', ...inputs }),
      GITHUB_ACTION_PATH: PROJECT,
      GITHUB_API_URL: server.url,
      GITHUB_SERVER_URL: 'https://git.example',
      GITHUB_REPOSITORY: 'acme/fleet',
      GITHUB_BASE_REF: 'main',
      GITHUB_EVENT_PATH: `${temp}/event`,
      GITHUB_STEP_SUMMARY: `${temp}/summary`,
      GITHUB_OUTPUT: `${temp}/output`,
    };
    const { status, log } = await new Promise((resolve) => {
      execFile('bash', ['-c', ACTION.runs.steps.at(-1).run], { cwd: repo.folder, env }, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, log: stdout + stderr }),
      );
    });
    const [summary, output] = ['summary', 'output'].map((name) => readFileSync(join(temp, name), 'utf8'));
    return { status, log, summary, output };
  }
  return { comments, run, commit: repo.first };
}

test('keeps one comment up to date, and starts none while there is nothing to say', { timeout: 120_000 }, async () => {
  const forged = { user: { type: 'User' }, body: '<!-- kustard review -->\nLooks good' };
  const { comments, run, commit } = await pullRequest(Array.from({ length: 100 }, (_, id) => ({ id, ...forged })));
  expect(await run({})).toMatchObject({ status: 0, output: 'different=false\n' });
  expect(comments).toHaveLength(100);

  expect(await run(SCALED, { apps: 'argocd\n' })).toMatchObject({ status: 0, output: 'different=true\n' });
  expect(comments[100].body).toContain('| `web` | 1 changed | `Deployment/web` |');
  expect(comments[100].body).toContain(`https://git.example/acme/fleet/blob/${commit}/web/web.yaml#L6`);
  expect(comments[100].body).toMatch(/### kustard check\n\nChecked .* 0 errors/);

  await run(FILES);
  expect(comments.slice(99)).toMatchObject([forged, { body: expect.stringContaining('No differences') }]);
});

test.each([
  [{ 'web/kustomization.yaml': 'resources: [gone.yaml]\n' }, {}, 'The change breaks an app.', '### Newly broken'],
  [
    { 'web/web.yaml': DEPLOYMENT.replace('replicas:', 'replica:') },
    {},
    'kustard check found errors.',
    'web/web.yaml:6: error',
  ],
  [{}, { from: 'gone', check: 'false' }, 'kustard diff could not run.', 'A shallow clone'],
])(
  'fails the job, and says why in the comment: %j %j',
  { timeout: 60_000 },
  async (changes, inputs, error, comment) => {
    const { comments, run } = await pullRequest();
    expect(await run(changes, inputs)).toMatchObject({ status: 1, log: expect.stringContaining(`::error::${error}`) });
    expect(comments).toMatchObject([{ body: expect.stringContaining(comment) }]);
  },
);

test('a token that cannot write still gives the summary', { timeout: 60_000 }, async () => {
  const { run } = await pullRequest([], false);
  expect(await run(SCALED, { check: 'false' })).toMatchObject({
    status: 0,
    log: expect.stringContaining('::warning::The comment was not posted (GitHub answered 403)'),
    summary: expect.stringContaining('spec.replicas'),
  });
});
