import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../argocd/log.js';
import { KustardError } from '../diagnostics/error.js';
import { sweepLeftovers } from '../sources/system/leftovers.js';
import { pluginMethods } from './grpc/plugin-service.js';
import { loadProtocol } from './grpc/protocol.js';
import { openSocket, type PluginSocket, removeStaleSocket } from './grpc/socket.js';
import { openHttp } from './http/http.js';
import { Failure } from './jobs/failure.js';
import type { WorkerSetup } from './jobs/messages.js';
import { workerCount } from './pool/cpus.js';
import { Pool } from './pool/pool.js';
import { Metrics } from './requests/metrics.js';
import { Requests } from './requests/requests.js';

export interface SidecarOptions extends WorkerSetup {
  readonly socketDir: string;
  readonly tempDir: string;
  /** Turns the preview route on. */
  readonly apiToken: string | undefined;
  readonly log: Log;
}

/** Kubernetes gives a pod 30 s to stop. Its preStop pause takes 5 of them, and closing the connections up to 3. */
export const DRAIN_SECONDS = 20;
/** Argo CD makes its calls one after another on one connection, and cannot connect again. */
const BETWEEN_CALLS_MS = 500;
const POLL_MS = 20;
const UPLOAD_MEMORY = 64 * 2 ** 20;
/** The files of a killed container's server can be told from a neighbour's only by their age. */
const SWEEP_MS = 60 * 60_000;

/** `kustard serve`: the plugin's sockets and the HTTP port, in front of one pool of workers. */
export class Sidecar {
  private readonly metrics: Metrics = new Metrics(() => this.pool);
  private readonly pool: Pool;
  private readonly requests: Requests;
  private readonly sockets: PluginSocket[] = [];
  private http: Server | undefined;
  private ready = false;

  constructor(private readonly options: SidecarOptions) {
    const { socketDir: _folder, apiToken: _token, tempDir, log, ...setup } = options;
    const { metrics } = this;
    this.requests = new Requests(setup.operator.timeout, metrics, log);
    this.pool = new Pool({
      // The bundle puts the worker's entry beside every other file.
      entry: new URL('./worker.js', import.meta.url),
      setup,
      tempDir,
      size: this.workers(),
      onRestart: () => metrics.restarts.inc(),
      onCacheUse({ hits, misses }) {
        metrics.parseCache.inc({ result: 'hit' }, hits);
        metrics.parseCache.inc({ result: 'miss' }, misses);
      },
    });
  }

  /** The sockets come last, so that one exists only when it can serve. After a failure, call `stop`. */
  async start(): Promise<void> {
    const { operator, apiToken, tempDir, discovery, log } = this.options;
    const { pool, requests, metrics } = this;
    sweepLeftovers(tempDir);
    setInterval(sweepLeftovers, SWEEP_MS, tempDir).unref();
    await pool.start().catch((failure: Failure) => {
      throw new KustardError(`cannot start a worker: ${failure.summary}`);
    });
    this.http = await openHttp({
      host: operator['http-host'],
      port: operator['http-port'],
      isReady: () => this.ready,
      registry: metrics.registry,
      preview: apiToken ? (await import('./http/preview.js')).previewRoutes(apiToken, pool, requests) : undefined,
    });
    const sockets = operator['plugin-sockets'] ? await this.openSockets() : [];
    this.ready = true;
    const { address: host, port } = this.http.address() as AddressInfo;
    log.info({ host, port, sockets, discovery, workers: this.workers(), preview: Boolean(apiToken) }, 'serving');
  }

  /** Removes the sockets, lets requests under way finish, and ends everything. `hurry` cuts the wait short. */
  async stop(hurry: AbortSignal): Promise<void> {
    this.ready = false;
    for (const socket of this.sockets) socket.stopListening();
    await this.drain(hurry);
    this.requests.abortAll(new Failure('stopping', 'kustard is shutting down'));
    await Promise.all([this.pool.close(), this.closeHttp(), ...this.sockets.map((socket) => socket.close())]);
  }

  private workers(): number {
    return this.options.operator.workers || workerCount();
  }

  private async openSockets(): Promise<string[]> {
    const { operator, socketDir, tempDir, discovery, messageLimit } = this.options;
    const { pool, requests, metrics } = this;
    const context = { pool, requests, metrics, operator, tempDir, uploadMemory: { bytes: UPLOAD_MEMORY } };
    const [named, discovering] = [join(socketDir, 'kustard.sock'), join(socketDir, 'kustard-discovery.sock')];
    for (const path of [named, discovering]) await removeStaleSocket(path);
    const protocol = loadProtocol();
    const paths = discovery === 'off' ? [named] : [named, discovering];
    for (const path of paths) {
      this.sockets.push(await openSocket(path, protocol, pluginMethods(context, path === discovering), messageLimit));
    }
    return paths;
  }

  private async drain(hurry: AbortSignal): Promise<void> {
    const giveUp = performance.now() + DRAIN_SECONDS * 1000;
    let lastBusy = performance.now();
    for (let now = lastBusy; now < giveUp && !hurry.aborted; now = performance.now()) {
      if (this.requests.count) lastBusy = now;
      else if (now > lastBusy + BETWEEN_CALLS_MS || !this.sockets.some((socket) => socket.connections())) return;
      await sleep(POLL_MS);
    }
  }

  private async closeHttp(): Promise<void> {
    const { http } = this;
    if (!http) return;
    // Replies to the requests that were just aborted are still to be written.
    await sleep(POLL_MS);
    const timer = setTimeout(() => http.closeAllConnections(), 2000);
    await new Promise((closed) => http.close(closed));
    clearTimeout(timer);
  }
}
