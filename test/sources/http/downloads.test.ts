import { connect } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { gitServer, repository } from '../../support/git-server.js';
import { ENTRY, installed, openRemote, refusal, type Setup, testFolder, testHost, textIn } from '../../support/host.js';
import { basic, certificate, fileServer, redirector, serve } from '../../support/web-server.js';

const OBJECT = 'apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n';

async function download(url: string, setup?: Setup) {
  return Buffer.from(await testHost(setup).remotes.download(url, ENTRY)).toString();
}

describe('a remote file', () => {
  it('is downloaded once in a build', async () => {
    const server = await fileServer({ '/a.yaml': OBJECT });
    const { remotes } = testHost();
    const results = await Promise.all([
      remotes.open(`${server.url}/a.yaml`, ENTRY),
      remotes.download(`${server.url}/a.yaml`, ENTRY),
    ]);
    expect([...results.map(String), server.requests.length]).toEqual([OBJECT, OBJECT, 1]);
  });

  it.each(['/org/repo/raw?ref=main', '/org/repo.git/raw/a', '/org/repo//a.yaml'])(
    'may look like a repository: %s',
    async (path) => {
      const server = await fileServer({ [path.split('?')[0] as string]: OBJECT });
      expect(String(await openRemote(server.url + path))).toBe(OBJECT);
    },
  );

  it("is not a git host's page", async () => {
    const root = testFolder();
    repository(join(root, 'org/repo'), { 'base/a.yaml': 'one' });
    const git = await gitServer(root);
    const server = await serve((request, response) => {
      if (request.url?.includes('git-upload-pack')) response.writeHead(302, { location: git.url + request.url }).end();
      else response.end('\n<!DOCTYPE html><p>kind: page</p>');
    });
    expect(textIn(await openRemote(`${server.url}/org/repo/base`), 'a.yaml')).toBe('one');
    expect(await refusal(openRemote(`${server.url}/org/missing/base`))).toContain('cannot fetch');
  });

  it('sends its password to its own origin only', async () => {
    const own = await fileServer({ '/a.yaml': OBJECT }, 'me:p@ss');
    expect(await download(`http://me:p%40ss@${own.host}/a.yaml`)).toBe(OBJECT);
    const other = await fileServer({ '/a.yaml': OBJECT });
    const moved = await redirector(other.url);
    expect(await download(`http://me:secret@${moved.host}/a.yaml`)).toBe(OBJECT);
    expect([...moved.requests, ...other.requests].map((it) => it.authorization)).toEqual([
      basic('me:secret'),
      undefined,
    ]);
  });

  it('is not followed to a remote that is not allowed, to the disk or in circles', async () => {
    const other = await fileServer({ '/a.yaml': OBJECT });
    const moved = await redirector(other.url);
    const operator = { 'allowed-remotes': [moved.host] };
    expect(await refusal(download(`${moved.url}/a.yaml`, { operator }))).toContain('not among the allowed remotes');
    expect(other.requests).toEqual([]);
    const toDisk = await redirector(`file://${testFolder({ 'a.yaml': OBJECT })}`);
    expect(await refusal(download(`${toDisk.url}/a.yaml`))).toContain('not a valid URL');
    expect(await refusal(download(`${(await redirector('')).url}/a.yaml`))).toContain('redirects more than 10 times');
  });

  it('fails with the line and the status, and without its secrets', async () => {
    const server = await fileServer({});
    expect(await refusal(openRemote(`http://me:secret@${server.host}/x/y/a.yaml?token=secret`))).toBe(
      `app/kustomization.yaml:2: cannot download ${server.url}/x/y/a.yaml?token=***: the server answered 404 Not Found\n`,
    );
  });

  it('fails when it is cut short, too large or too slow', async () => {
    const server = await serve((request, response) => {
      response.writeHead(200, { 'content-length': 1000 });
      response.write(OBJECT, () => request.url === '/cut' && response.destroy());
    });
    expect(await refusal(download(`${server.url}/cut`))).toContain('the connection was closed');
    expect(await refusal(download(`${server.url}/large`, { operator: { 'max-file-size': 10 } }))).toContain(
      'max-file-size',
    );
    expect(await refusal(openRemote(`${server.url}/x/slow.yaml?timeout=200ms`))).toContain('timed out');
  });

  it.skipIf(!installed('openssl'))('needs a certificate that the operator trusts', async () => {
    const tls = certificate();
    const { url } = await serve((_, response) => response.end(OBJECT), tls);
    expect(await refusal(download(`${url}/a.yaml`))).toContain('certificate is not trusted');
    expect(await download(`${url}/a.yaml`, { processEnv: { SSL_CERT_FILE: tls.file } })).toBe(OBJECT);
    const folders = `${testFolder()}/absent:${testFolder({ 'a.crt': tls.cert, note: 'text', 'sub/b': '' })}`;
    expect(await download(`${url}/a.yaml`, { processEnv: { SSL_CERT_DIR: folders } })).toBe(OBJECT);
  });

  it("goes through the operator's proxy", async () => {
    const files = await fileServer({ '/a.yaml': OBJECT });
    const proxy = await serve((_, response) => response.end(OBJECT));
    proxy.server.on('connect', (_, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      const onward = connect(Number(new URL(files.url).port), '127.0.0.1');
      socket
        .on('error', () => {})
        .pipe(onward.on('error', () => {}))
        .pipe(socket);
    });
    expect(await download('http://files.test/a.yaml', { processEnv: { HTTP_PROXY: proxy.url } })).toBe(OBJECT);
  });

  it('is unpacked when it comes with the encoding gzip, within the limit', async () => {
    const packed = gzipSync(OBJECT.repeat(100));
    const { url } = await serve((request, response) =>
      response
        .writeHead(200, { 'content-encoding': 'gzip' })
        .end(request.url === '/cut' ? packed.subarray(0, 40) : packed),
    );
    expect(await download(url)).toBe(OBJECT.repeat(100));
    expect(await refusal(download(url, { operator: { 'max-file-size': 1000 } }))).toContain('max-file-size');
    expect(await refusal(download(`${url}/cut`))).toContain('cannot download');
  });
});
