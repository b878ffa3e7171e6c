import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ApiServer, startApiServer } from '../../src/tools/api-schemas/api-server.js';

/** Admission and allocation depend on what else a cluster holds, which no offline check can know. */
const FLAGS = [
  '--allow-privileged=true',
  '--disable-admission-plugins=NamespaceLifecycle,PodSecurity,ServiceAccount,Priority,RuntimeClass,DefaultStorageClass',
];
const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

export interface Answer {
  /** `unknown`: the server does not have the kind. */
  readonly verdict: 'accepted' | 'refused' | 'unknown';
  readonly message: string;
}

/** The server's answers to dry runs with strict field validation. They are kept in a file, so a rerun needs no server. */
export class Oracle {
  readonly #answers: Map<string, Answer>;
  readonly #resources = new Map<string, Promise<{ name: string; kind: string; namespaced: boolean }[]>>();
  #server: Promise<ApiServer> | undefined;

  constructor(
    private readonly program: string,
    private readonly crds: readonly string[],
    private readonly file: string,
  ) {
    const lines = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
    this.#answers = new Map(lines.map((line) => JSON.parse(line)));
  }

  async ask(json: string): Promise<Answer> {
    const key = createHash('sha256').update(json).digest('base64');
    const known = this.#answers.get(key);
    if (known) return known;
    this.#server ??= this.#start();
    const answer = await this.#dryRun(await this.#server, json);
    appendFileSync(this.file, `${JSON.stringify([key, answer])}\n`);
    return answer;
  }

  async close(): Promise<void> {
    await (await this.#server)?.stop();
  }

  async #start(): Promise<ApiServer> {
    const server = await startApiServer(this.program, FLAGS);
    for (const json of this.crds) {
      // No webhook runs here, and none may be called.
      const crd = JSON.parse(json);
      delete crd.spec.conversion;
      await server.call('POST', CRDS, JSON.stringify(crd));
    }
    await sleep(10_000);
    return server;
  }

  async #dryRun(server: ApiServer, json: string): Promise<Answer> {
    const { apiVersion, kind, metadata } = JSON.parse(json);
    if (typeof apiVersion !== 'string' || !/^[\w.-]+(\/[\w.-]+)?$/.test(apiVersion))
      return { verdict: 'unknown', message: 'no such API' };
    const base = `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
    if (!this.#resources.has(base)) {
      this.#resources.set(
        base,
        server.call('GET', base).then(({ status, text }) => (status === 200 && JSON.parse(text).resources) || []),
      );
    }
    const resource = (await this.#resources.get(base))?.find((one) => one.kind === kind && !one.name.includes('/'));
    if (!resource) return { verdict: 'unknown', message: 'no such kind' };
    const namespace = resource.namespaced ? `/namespaces/${encodeURIComponent(metadata?.namespace || 'default')}` : '';
    const { status, text } = await server.call(
      'POST',
      `${base}${namespace}/${resource.name}?dryRun=All&fieldValidation=Strict`,
      json,
    );
    if (status === 429 || status === 503 || status === 504) return this.#dryRun(server, json);
    // A conflict comes after validation: the object is there already.
    if (status < 300 || status === 409) return { verdict: 'accepted', message: '' };
    return { verdict: 'refused', message: (text.startsWith('{') ? JSON.parse(text).message : text).slice(0, 600) };
  }
}
