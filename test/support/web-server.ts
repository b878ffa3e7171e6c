import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { testFolder } from './host.js';

/** A server on loopback that lasts as long as the test, and notes what it is asked. */
export async function serve(handle: RequestListener, tls?: { key: Buffer; cert: Buffer }) {
  const requests: { url: string; authorization: string | undefined }[] = [];
  const server = tls ? createSecureServer(tls) : createServer();
  server.on('request', (request, response) => {
    requests.push({ url: request.url ?? '', authorization: request.headers.authorization });
    handle(request, response);
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(stop);
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { server, host, url: `${tls ? 'https' : 'http'}://${host}`, requests, stop };
}

export function basic(login: string) {
  return `Basic ${Buffer.from(login).toString('base64')}`;
}

/** Answers 401 unless the request carries `user:password`. */
export function asksForLogin(request: IncomingMessage, response: ServerResponse, login: string | undefined) {
  if (!login || request.headers.authorization === basic(login)) return false;
  response.writeHead(401, { 'www-authenticate': 'Basic realm="test"' }).end();
  return true;
}

/** Serves fixed contents by path. */
export function fileServer(files: Record<string, string | Buffer>, login?: string) {
  return serve((request, response) => {
    if (asksForLogin(request, response, login)) return;
    const body = files[request.url?.split('?')[0] ?? ''];
    response.writeHead(body === undefined ? 404 : 200).end(body);
  });
}

/** Sends every request on to the same path below `target`. */
export function redirector(target: string) {
  return serve((request, response) => response.writeHead(302, { location: target + request.url }).end());
}

/** A self-signed certificate for 127.0.0.1. */
export function certificate() {
  const folder = testFolder();
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem';
  const subject = '-days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', `${request} ${subject}`.split(' '), { cwd: folder, stdio: 'pipe' });
  const file = join(folder, 'cert.pem');
  return { file, cert: readFileSync(file), key: readFileSync(join(folder, 'key.pem')) };
}
