import { Client, credentials } from '@grpc/grpc-js';
import protobuf from 'protobufjs';
import { messages, requestOf } from '../support/repo-server-protocol.js';

/** The shared messages, with what charts, directories and several sources need. */
const root = protobuf.parse(
  `syntax = "proto2";
  message HelmParameter { optional string name = 1; optional string value = 2; optional bool forceString = 3; }
  message FileParameter { optional string name = 1; optional string path = 2; }
  message Raw { optional bytes raw = 1; }
  message Helm {
    repeated string valueFiles = 1; repeated HelmParameter parameters = 2; optional string releaseName = 3;
    optional string values = 4; repeated FileParameter fileParameters = 5; optional bool ignoreMissingValueFiles = 8;
    optional bool skipCrds = 9; optional Raw valuesObject = 10; optional string namespace = 11;
  }
  message Directory { optional bool recurse = 1; optional string exclude = 3; optional string include = 4; }
  message RefTarget { optional Repo repo = 1; optional string targetRevision = 2; }`,
  protobuf.Root.fromJSON(messages.toJSON()),
).root;
root
  .lookupType('Source')
  .add(new protobuf.Field('helm', 7, 'Helm'))
  .add(new protobuf.Field('directory', 10, 'Directory'));
const request = root
  .lookupType('GenerateManifest')
  .add(new protobuf.Field('hasMultipleSources', 22, 'bool'))
  .add(new protobuf.MapField('refSources', 23, 'string', 'RefTarget'));
const reply = root.lookupType('GenerateManifestReply');

/** What a repo-server renders for an Application, whose sources it reads at HEAD of `repoURL`. */
export async function argoCdObjects(port: number, { metadata, spec }, repoURL: string, buildOptions = '') {
  const client = new Client(`127.0.0.1:${port}`, credentials.createInsecure(), {
    'grpc.max_receive_message_length': -1,
    'grpc.enable_http_proxy': 0,
  });
  const sources = spec.sources ?? [spec.source];
  const refs = sources
    .filter(({ ref }) => ref)
    .map(({ ref }) => [`$${ref}`, { repo: { repo: repoURL }, targetRevision: 'HEAD' }]);
  const generate = ({ helm, directory, ...source }) => {
    const common = requestOf({ ...source, repoURL, targetRevision: 'HEAD', project: spec.project, buildOptions }, []);
    const valuesObject = helm?.valuesObject && { raw: Buffer.from(JSON.stringify(helm.valuesObject)) };
    const value = {
      ...common,
      source: { ...common.source, directory, helm: helm && { ...helm, valuesObject } },
      appName: metadata.name,
      namespace: spec.destination.namespace,
      hasMultipleSources: sources.length > 1,
      refSources: Object.fromEntries(refs),
    };
    return new Promise((resolve, reject) =>
      client.makeUnaryRequest(
        '/repository.RepoServerService/GenerateManifest',
        () => Buffer.from(request.encode(value).finish()),
        (bytes) => reply.decode(bytes).manifests.map((text) => JSON.parse(text)),
        value,
        (error, objects) => (error ? reject(new Error(error.details)) : resolve(objects)),
      ),
    );
  };
  try {
    return (await Promise.all(sources.filter(({ path }) => path).map(generate))).flat();
  } finally {
    client.close();
  }
}
