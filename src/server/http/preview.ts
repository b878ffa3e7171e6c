import { createHash, timingSafeEqual } from 'node:crypto';
import express, { type Request as HttpRequest, type Response, Router } from 'express';
import { z } from 'zod';
import { PARAMETERS_VARIABLE } from '../../argocd/parameters.js';
import { showUrl } from '../../diagnostics/show-url.js';
import { FAILURES, Failure } from '../jobs/failure.js';
import type { GitRevision, Job } from '../jobs/messages.js';
import type { Pool } from '../pool/pool.js';
import type { Requests } from '../requests/requests.js';

const ROUTE = '/v1/render';
/** All previews together get the share of one project. No project can have this name. */
const PROJECT = '(previews)';
const LARGEST_BODY = 1024 * 1024;

const line = z
  .string()
  .max(2048)
  .regex(/^\P{Cc}*$/u, 'must not hold control characters');
/** Parameters are passed on as they came, and read by the same code as an Application's. */
const parameter = z.custom<object>(
  (value) => typeof value === 'object' && value !== null && 'name' in value,
  'must be an object with a name, and one of string, array and map',
);

/** The names are those of an Application. docs/openapi.yaml describes the same. */
export const RENDER_REQUEST = z.strictObject({
  repoURL: line.min(1),
  revision: line.min(1).default('HEAD'),
  path: line.min(1).default('.'),
  parameters: z.array(parameter).default([]),
  env: z.array(z.strictObject({ name: z.string().regex(/^\w+$/), value: z.string() })).default([]),
  appName: line.optional(),
  namespace: line.optional(),
  kubeVersion: line.optional(),
  apiVersions: z.array(line).optional(),
});

export function previewRoutes(token: string, pool: Pool, requests: Requests): Router {
  const router = Router();
  router.post(ROUTE, async (call, response) => {
    const request = requests.begin('render');
    response.on('close', () => {
      if (!response.writableEnded) request.abort(new Failure('cancelled', 'the caller closed the connection'));
    });
    response.set('Cache-Control', 'no-store');
    try {
      authorize(call, token);
      const job = jobFor(await readBody(call, response, request.signal));
      const { source, path, env } = job;
      request.note({ app: env.get('ARGOCD_APP_NAME'), repo: showUrl(source.repoUrl), revision: source.revision, path });
      const { signal, onStage } = request;
      const { reply, facts } = await pool.run({ job, project: PROJECT, signal, onStage });
      request.note(facts ?? {});
      response.type('json').send(Buffer.from(reply.buffer, reply.byteOffset, reply.byteLength));
      request.end();
    } catch (error) {
      const failure = Failure.from(error);
      if (failure.kind === 'unauthorized') response.set('WWW-Authenticate', 'Bearer');
      if (failure.kind === 'busy') response.set('Retry-After', '1');
      response.status(FAILURES[failure.kind].http).json({ error: failure.message });
      request.end(failure);
    }
  });
  router.all(ROUTE, (_call, response) => {
    response.status(405).set('Allow', 'POST').json({ error: 'this route takes POST' });
  });
  return router;
}

function authorize(call: HttpRequest, token: string): void {
  const given = /^Bearer +(.+)$/i.exec(call.get('Authorization') ?? '')?.[1] ?? '';
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  if (!timingSafeEqual(digest(given), digest(token))) {
    throw new Failure('unauthorized', 'the bearer token is missing or wrong');
  }
}

/** `curl -d` calls any body a form, so the declared type is not looked at. */
const parseJson = express.json({ limit: LARGEST_BODY, type: () => true });

function readBody(call: HttpRequest, response: Response, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    parseJson(call, response, (error) => {
      if (!error) resolve(call.body);
      else if (error.status === 413) reject(new Failure('limit', `the body is larger than ${LARGEST_BODY} bytes`));
      // The parser's message quotes the body.
      else reject(new Failure('malformed', 'the body is not a JSON object in UTF-8'));
    });
  });
}

function jobFor(body: unknown): Job<'render'> & { readonly source: GitRevision } {
  const { data, error } = RENDER_REQUEST.safeParse(body);
  if (!data) {
    const faults = error.issues.slice(0, 5).map(({ path, message }) => `${path.join('.') || 'the body'}: ${message}`);
    throw new Failure('malformed', faults.join('; ').slice(0, 1000));
  }

  const variables = Object.entries({
    ARGOCD_APP_NAME: data.appName,
    ARGOCD_APP_NAMESPACE: data.namespace,
    ARGOCD_APP_SOURCE_REPO_URL: showUrl(data.repoURL),
    ARGOCD_APP_SOURCE_PATH: data.path,
    ARGOCD_APP_SOURCE_TARGET_REVISION: data.revision,
    KUBE_VERSION: data.kubeVersion,
    KUBE_API_VERSIONS: data.apiVersions?.join(','),
    [PARAMETERS_VARIABLE]: JSON.stringify(data.parameters),
  }).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const source = { repoUrl: data.repoURL, revision: data.revision, pluginEnv: data.env };
  return { method: 'render', path: data.path, env: new Map(variables), source };
}
