import { once } from 'node:events';
import { mkdirSync, rmSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { dirname } from 'node:path';
import { Server, ServerCredentials, type UntypedServiceImplementation } from '@grpc/grpc-js';
import { HealthImplementation } from 'grpc-health-check';
import { KustardError } from '../../diagnostics/error.js';
import { systemReason } from '../../sources/system/errors.js';
import { mendAuthority } from './authority.js';
import { PLUGIN_SERVICE, type Protocol } from './protocol.js';

export interface PluginSocket {
  /** How many clients are connected. */
  connections(): number;
  /** Removes the socket's file. Clients that are connected can go on. */
  stopListening(): void;
  /** Lets replies that are on their way arrive, then ends every connection. */
  close(): Promise<void>;
}

/** Node cuts a longer path short without a word. */
const LONGEST_PATH = 107;
const FLUSH_MS = 2000;

/** Removes what a dead server left at `path`. A live one is never displaced. */
export async function removeStaleSocket(path: string): Promise<void> {
  if (Buffer.byteLength(path) > LONGEST_PATH) {
    throw new KustardError(`the socket path ${path} is longer than ${LONGEST_PATH} bytes`);
  }
  const probe = connect(path);
  const alive = await once(probe, 'connect').then(Boolean, () => false);
  probe.destroy();
  if (alive) throw new KustardError(`another server is listening on ${path}`);
  try {
    rmSync(path, { force: true });
  } catch (error) {
    throw cannotListen(path, error);
  }
}

function cannotListen(path: string, error: unknown): KustardError {
  const hint = "Mount the repo-server's plugins volume there, or set ARGOCD_PLUGINSOCKFILEPATH.";
  return new KustardError(`cannot listen on ${path}: ${systemReason(error)}`, undefined, hint);
}

/** Serves the plugin's methods, health and reflection on a Unix socket. */
export async function openSocket(
  path: string,
  protocol: Protocol,
  methods: UntypedServiceImplementation,
  messageLimit: number,
): Promise<PluginSocket> {
  const server = new Server({ 'grpc.enable_channelz': 0, 'grpc.max_receive_message_length': messageLimit });
  server.addService(protocol.service, methods);
  const health = new HealthImplementation({ '': 'SERVING', [PLUGIN_SERVICE]: 'SERVING' });
  health.addToServer(server);
  protocol.reflection.addToServer(server);

  const injector = server.createConnectionInjector(ServerCredentials.createInsecure());
  const clients = new Set<Socket>();
  const listener = createServer((client) => {
    clients.add(client);
    client.on('close', () => clients.delete(client)).on('error', () => client.destroy());
    mendAuthority(client, () => injector.injectConnection(client));
  });
  try {
    mkdirSync(dirname(path), { recursive: true });
    await once(listener.listen(path), 'listening');
  } catch (error) {
    throw cannotListen(path, error);
  }
  // A failed accept, as when descriptors run out, costs that client only.
  listener.on('error', () => {});

  function stopListening(): void {
    if (listener.listening) listener.close();
    for (const service of ['', PLUGIN_SERVICE]) health.setStatus(service, 'NOT_SERVING');
  }

  return {
    connections: () => clients.size,
    stopListening,
    async close() {
      stopListening();
      await new Promise((done) => {
        setTimeout(done, FLUSH_MS).unref();
        server.tryShutdown(done);
      });
      server.forceShutdown();
      for (const client of clients) client.destroy();
    },
  };
}
