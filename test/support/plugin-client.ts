import { createHash } from 'node:crypto';
import { Client, type ClientWritableStream, credentials, Metadata, status } from '@grpc/grpc-js';
import protobuf from 'protobufjs';
import { archiveOf, type Repository } from './archive.js';

/** Written apart from the server's definition, so that a wrong field number in either one shows. */
const messages = protobuf.parse(`syntax = "proto3";
  message Empty {}
  message Pair { string name = 1; string value = 2; }
  message Header { string name = 1; string path = 2; string checksum = 3; int64 size = 4; repeated Pair env = 5; }
  message Chunk { bytes chunk = 1; }
  message Part { Header metadata = 1; Chunk file = 2; }
  message Check { bool isDiscoveryConfigured = 1; bool provideGitCreds = 2; }
  message Match { bool isSupported = 1; bool isDiscoveryEnabled = 2; }
  message Manifests { repeated string manifests = 1; }
  message Parameter {
    string name = 1; string title = 2; string tooltip = 3; string itemType = 5; string collectionType = 6;
    string string = 7; repeated string array = 8; map<string, string> map = 9;
  }
  message Parameters { repeated Parameter parameters = 1; }
`).root;

const REPLIES = { MatchRepository: 'Match', GenerateManifest: 'Manifests', GetParametersAnnouncement: 'Parameters' };

export interface AppCall {
  path?: string;
  env?: Record<string, string>;
  parameters?: object[];
  /** In place of the right ones. */
  checksum?: string;
  size?: number;
  chunkSize?: number;
  deadlineMs?: number;
}

function codec(request: string, reply: string) {
  const [from, to] = [messages.lookupType(request), messages.lookupType(reply)];
  return [
    (value) => Buffer.from(from.encode(value).finish()),
    (bytes) => to.toObject(to.decode(bytes), { defaults: true }),
  ] as const;
}

function settle(resolve, reject) {
  return (error, reply) =>
    error ? reject(Object.assign(new Error(error.details), { status: status[error.code] })) : resolve(reply);
}

/** The messages that Argo CD would send for an archive. */
export function streamOf(archive: Uint8Array, call: AppCall = {}): object[] {
  const { path = '.', chunkSize = 1024, size = archive.length, parameters } = call;
  const variables = { ...call.env, ...(parameters && { ARGOCD_APP_PARAMETERS: JSON.stringify(parameters) }) };
  const env = Object.entries(variables).map(([name, value]) => ({ name, value }));
  const checksum = call.checksum ?? createHash('sha256').update(archive).digest('hex');
  const parts: object[] = [{ metadata: { name: 'app', path, checksum, size, env } }];
  for (let at = 0; at < archive.length; at += chunkSize) {
    parts.push({ file: { chunk: archive.subarray(at, at + chunkSize) } });
  }
  return parts;
}

/** Plays the repo-server's part on one connection. A failed call rejects with its message and its `status` name. */
export class PluginClient {
  private readonly client: Client;

  constructor(socket: string, authority = 'localhost') {
    this.client = new Client(`unix://${socket}`, credentials.createInsecure(), {
      'grpc.default_authority': authority,
      'grpc.use_local_subchannel_pool': 1,
      'grpc.max_receive_message_length': -1,
      'grpc.enable_retries': 0,
      'grpc.enable_channelz': 0,
      'grpc.enable_http_proxy': 0,
    });
  }

  check() {
    const method = '/plugin.ConfigManagementPluginService/CheckPluginConfiguration';
    return new Promise((...ends) =>
      this.client.makeUnaryRequest(method, ...codec('Empty', 'Check'), {}, settle(...ends)),
    );
  }

  /** A stream to write by hand. */
  open(method: keyof typeof REPLIES, deadlineMs = 50_000) {
    let stream: ClientWritableStream<object>;
    const reply = new Promise((...ends) => {
      stream = this.client.makeClientStreamRequest(
        `/plugin.ConfigManagementPluginService/${method}`,
        ...codec('Part', REPLIES[method]),
        new Metadata(),
        { deadline: Date.now() + deadlineMs },
        settle(...ends),
      );
    });
    return { stream, reply };
  }

  send(method: keyof typeof REPLIES, parts: object[], deadlineMs?: number) {
    const { stream, reply } = this.open(method, deadlineMs);
    for (const part of parts) stream.write(part);
    stream.end();
    return reply;
  }

  /** The reply's JSON texts. */
  async manifests(files: Repository | Uint8Array, call?: AppCall): Promise<string[]> {
    return (await this.upload('GenerateManifest', files, call)).manifests;
  }

  async generate(files: Repository | Uint8Array, call?: AppCall) {
    return (await this.manifests(files, call)).map((text) => JSON.parse(text));
  }

  match(files: Repository | Uint8Array, call?: AppCall) {
    return this.upload('MatchRepository', files, call);
  }

  async parameters(files: Repository | Uint8Array, call?: AppCall) {
    return (await this.upload('GetParametersAnnouncement', files, call)).parameters;
  }

  close(): void {
    this.client.close();
  }

  private upload(method: keyof typeof REPLIES, files: Repository | Uint8Array, call: AppCall = {}) {
    return this.send(method, streamOf(files instanceof Uint8Array ? files : archiveOf(files), call), call.deadlineMs);
  }
}
