import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Files, writeTree } from './host.js';
import { asksForLogin, serve } from './web-server.js';

const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

/** Makes a real repository on the branch main, with one commit. */
export function repository(folder: string, files: Files) {
  mkdirSync(folder, { recursive: true });
  const git = (...args: string[]) =>
    execFileSync('git', args, { cwd: folder, env: GIT_ENV, encoding: 'utf8', stdio: 'pipe' }).trim();
  const commit = (changes: Files) => {
    writeTree(folder, changes);
    git('add', '--all');
    git('commit', '--allow-empty', '-m', 'change');
    return git('rev-parse', 'HEAD');
  };
  const addSubmodule = (path: string, url: string, id: string) => {
    git('config', '-f', '.gitmodules', `submodule.${path}.path`, path);
    git('config', '-f', '.gitmodules', `submodule.${path}.url`, url);
    mkdirSync(join(folder, path), { recursive: true });
    git('update-index', '--add', '--cacheinfo', `160000,${id},${path}`);
    return commit({});
  };
  git('init', '-b', 'main');
  return { folder, git, commit, addSubmodule, first: commit(files) };
}

/** Serves the repositories below `root` by git's smart HTTP, behind a `user:password` if one is given. */
export async function gitServer(root: string, login?: string) {
  let packs = 0;
  const refs: string[] = [];
  const server = await serve((request, response) => {
    if (asksForLogin(request, response, login)) return;
    const url = new URL(request.url ?? '', 'http://localhost');
    const env = {
      ...GIT_ENV,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'] as string | undefined,
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      CONTENT_TYPE: request.headers['content-type'],
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname.replace('.git/', '/'),
      QUERY_STRING: url.search.slice(1),
    };
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] });
    const chunks: Buffer[] = [];
    request.pipe(backend.stdin).on('error', () => {});
    backend.stdout.on('data', (chunk) => chunks.push(chunk));
    backend.on('close', () => {
      const output = Buffer.concat(chunks);
      const end = output.indexOf('\r\n\r\n');
      const lines = output.subarray(0, end).toString().split('\r\n');
      const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
      if (output.includes('PACK')) packs++;
      refs.push(...(output.toString('latin1').match(/refs\/[\w/-]+/g) ?? []));
      response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
    });
  });
  return { ...server, packsSent: () => packs, refsListed: () => refs };
}
