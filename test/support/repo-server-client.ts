import { Client, credentials, Metadata } from '@grpc/grpc-js';
import { messages, requestOf, type Source } from './repo-server-protocol.js';

/** Calls a repo-server on loopback as the application controller would, with its manifest cache off. */
export function repoServerClient(port: number, versions: { name: string; path: string }[]) {
  const client = new Client(`127.0.0.1:${port}`, credentials.createInsecure(), {
    'grpc.max_receive_message_length': -1,
    'grpc.enable_http_proxy': 0,
  });

  function call(method: string, source: Source, deadlineMs = 55_000) {
    const [request, reply] = [messages.lookupType(method), messages.lookupType(`${method}Reply`)];
    return new Promise((resolve, reject) =>
      client.makeUnaryRequest(
        `/repository.RepoServerService/${method}`,
        (value) => Buffer.from(request.encode(value).finish()),
        (bytes) => reply.toObject(reply.decode(bytes), { arrays: true }),
        requestOf(source, versions),
        new Metadata(),
        { deadline: Date.now() + deadlineMs },
        (error, value) => (error ? reject(new Error(error.details)) : resolve(value)),
      ),
    );
  }

  return {
    /** `sourceType` is Plugin, or Kustomize for an app that Argo CD rendered itself. */
    async generate(source: Source, deadlineMs?: number) {
      const { manifests, sourceType } = await call('GenerateManifest', source, deadlineMs);
      const received = performance.now();
      return { sourceType, objects: manifests.map((text) => JSON.parse(text)), manifests, received };
    },
    async announcements(source: Source) {
      return (await call('GetAppDetails', source)).plugin?.parameters;
    },
    async images(source: Source) {
      return (await call('GetAppDetails', source)).kustomize?.images;
    },
    close: () => client.close(),
  };
}
