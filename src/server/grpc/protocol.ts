import type { ServiceDefinition } from '@grpc/grpc-js';
import { fromJSON } from '@grpc/proto-loader';
import type { ReflectionService } from '@grpc/reflection';
import { protoPath as healthProto } from 'grpc-health-check';
import protobuf from 'protobufjs';
import { reflect } from './reflection.js';

export const PLUGIN_SERVICE = 'plugin.ConfigManagementPluginService';

/** Argo CD's plugin protocol, by package. */
const PACKAGES = [
  `package google.protobuf;
  message Empty {}`,

  `package repository;
  message ParameterAnnouncement {
    string name = 1;
    string title = 2;
    string tooltip = 3;
    bool required = 4;
    string itemType = 5;
    string collectionType = 6;
    string string = 7;
    repeated string array = 8;
    map<string, string> map = 9;
  }`,

  `package plugin;
  service ConfigManagementPluginService {
    rpc CheckPluginConfiguration(.google.protobuf.Empty) returns (CheckPluginConfigurationResponse);
    rpc MatchRepository(stream AppStreamRequest) returns (RepositoryResponse);
    rpc GenerateManifest(stream AppStreamRequest) returns (ManifestResponse);
    rpc GetParametersAnnouncement(stream AppStreamRequest) returns (ParametersAnnouncementResponse);
  }
  message AppStreamRequest { oneof request { ManifestRequestMetadata metadata = 1; File file = 2; } }
  message ManifestRequestMetadata {
    string appName = 1;
    string appRelPath = 2;
    string checksum = 3;
    int64 size = 4;
    repeated EnvEntry env = 5;
  }
  message EnvEntry { string name = 1; string value = 2; }
  message File { bytes chunk = 1; }
  message CheckPluginConfigurationResponse { bool isDiscoveryConfigured = 1; bool provideGitCreds = 2; }
  message RepositoryResponse { bool isSupported = 1; bool isDiscoveryEnabled = 2; }
  message ManifestResponse { repeated string manifests = 1; string sourceType = 2; }
  message ParametersAnnouncementResponse { repeated .repository.ParameterAnnouncement parameterAnnouncements = 1; }`,
];

export interface StreamMetadata {
  readonly appRelPath: string;
  readonly checksum: string;
  /** A number, or protobufjs's 64-bit integer. */
  readonly size: { toString(): string };
  readonly env: readonly { readonly name: string; readonly value: string }[];
}

export interface StreamMessage {
  readonly metadata?: StreamMetadata | null;
  readonly file?: { readonly chunk: Uint8Array } | null;
}

export interface Protocol {
  readonly reflection: ReflectionService;
  readonly service: ServiceDefinition;
}

export function loadProtocol(): Protocol {
  const root = new protobuf.Root();
  for (const text of PACKAGES) protobuf.parse(`syntax = "proto3"; ${text}`, root, { keepCase: true });
  root.loadSync(healthProto, { keepCase: true });
  const packages = fromJSON(root.toJSON());
  const request = root.lookupType('plugin.AppStreamRequest');
  // An archive comes as one message per KiB, so the loader's conversion of each to a plain object is left out.
  const requestDeserialize = (bytes: Buffer): unknown => request.decode(bytes);
  const methods = Object.entries(packages[PLUGIN_SERVICE] as ServiceDefinition).map(([name, method]) => {
    const { requestStream, responseSerialize: encode } = method;
    // Workers encode manifests themselves, so that a large reply never holds up this thread.
    const responseSerialize = (reply: unknown): Buffer => (Buffer.isBuffer(reply) ? reply : encode(reply));
    return [name, requestStream ? { ...method, requestDeserialize, responseSerialize } : method];
  });
  return { reflection: reflect(packages), service: Object.fromEntries(methods) };
}
