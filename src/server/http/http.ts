import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import express, { type ErrorRequestHandler, type Router } from 'express';
import type { Registry } from 'prom-client';
import { KustardError } from '../../diagnostics/error.js';
import { errorCode } from '../../sources/system/errors.js';

export interface HttpOptions {
  readonly host: string;
  readonly port: number;
  readonly isReady: () => boolean;
  readonly registry: Registry;
  readonly preview: Router | undefined;
}

/** Probes, metrics and previews. All are answered on the main thread, which never builds. */
export async function openHttp({ host, port, isReady, registry, preview }: HttpOptions): Promise<Server> {
  const app = express().disable('x-powered-by').disable('etag');
  app.get('/healthz', (_request, response) => {
    response.type('text').send('ok\n');
  });
  app.get('/readyz', (_request, response) => {
    if (isReady()) response.type('text').send('ok\n');
    else response.status(503).type('text').send('not ready\n');
  });
  app.get('/metrics', async (_request, response) => {
    response.type(registry.contentType).send(await registry.metrics());
  });
  if (preview) app.use(preview);
  app.use((_request, response) => {
    response.status(404).json({ error: 'there is no such route' });
  });
  // Express's own handler would show a stack trace.
  const lastResort: ErrorRequestHandler = (_error, _request, response, _next) => {
    response.status(500).json({ error: 'kustard failed with an internal error' });
  };
  app.use(lastResort);

  const server = createServer(app);
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const reason = errorCode(error) === 'EADDRINUSE' ? 'the port is in use' : errorCode(error);
    const hint = 'Choose another address with KUSTARD_HTTP_HOST and KUSTARD_HTTP_PORT.';
    throw new KustardError(`cannot listen on ${host}:${port}: ${reason}`, undefined, hint);
  }
  // A failed accept, as when descriptors run out, costs that client only.
  return server.on('error', () => {});
}
