import {
  type handleClientStreamingCall,
  type handleUnaryCall,
  type ServerErrorResponse,
  status,
  type UntypedServiceImplementation,
} from '@grpc/grpc-js';
import { appFields } from '../../argocd/log.js';
import type { OperatorSettings } from '../../settings/table.js';
import type { Metrics } from '../requests/metrics.js';
import type { Request, Requests } from '../requests/requests.js';
import { FAILURES, Failure } from '../workers/failure.js';
import type { Job, Method, Replies } from '../workers/messages.js';
import type { Pool } from '../workers/pool.js';
import type { StreamMessage } from './protocol.js';
import { Upload } from './upload.js';

export interface PluginContext {
  readonly pool: Pool;
  readonly requests: Requests;
  readonly metrics: Metrics;
  readonly operator: OperatorSettings;
}

type Respond<M extends Method> = (job: Job<M>, upload: Upload, request: Request) => Promise<object>;

/** A status travels in a header, percent-encoded, and clients take as little as 8 KiB of those. */
const LONGEST_DETAILS = 7000;

/** The four methods of one socket. Without `discovers`, Argo CD uses the socket only for apps that name it. */
export function pluginMethods(context: PluginContext, discovers: boolean): UntypedServiceImplementation {
  async function work<M extends Method>(job: Job<M>, upload: Upload, request: Request): Promise<Replies[M]> {
    // A small archive is whole by now, so a slow sender holds no worker.
    const archive = { first: await upload.next(), next: () => upload.next() };
    const { reply, facts } = await context.pool.run({ job, archive, signal: request.signal });
    request.note(facts ?? {});
    return reply;
  }

  const check: handleUnaryCall<unknown, object> = (_call, reply) =>
    reply(null, { isDiscoveryConfigured: discovers, provideGitCreds: context.operator['git-credentials'] });

  return {
    CheckPluginConfiguration: check,
    // Before 2.13, Argo CD also asks a plugin that an app names, and uses it if both fields are false.
    MatchRepository: streamed(context, 'match', async (...call) => ({
      isSupported: discovers && (await work(...call)),
      isDiscoveryEnabled: discovers,
    })),
    GenerateManifest: streamed(context, 'generate', async (...call) => {
      const { buffer, byteOffset, byteLength } = await work(...call);
      return Buffer.from(buffer, byteOffset, byteLength);
    }),
    GetParametersAnnouncement: streamed(context, 'parameters', async (...call) => ({
      parameterAnnouncements: await work(...call),
    })),
  };
}

function streamed<M extends Method>(
  context: PluginContext,
  method: M,
  respond: Respond<M>,
): handleClientStreamingCall<StreamMessage, object> {
  return async (call, reply) => {
    const request = context.requests.begin(method, Number(call.getDeadline()));
    const cancel = (): void => request.abort(new Failure('cancelled', 'the caller cancelled the request'));
    call.on('cancelled', cancel);
    const upload = new Upload(call, context.operator['max-archive-size'], request.signal);
    let response: object | undefined;
    let failure: Failure | undefined;
    try {
      const { appRelPath, env: entries } = await upload.metadata();
      const env = new Map(entries.map(({ name, value }) => [name, value]));
      const path = appRelPath || '.';
      request.note({ ...appFields(env), path });
      response = await respond({ method, path, env }, upload, request);
    } catch (error) {
      failure = Failure.from(error);
    }
    const cause = await upload.discard();
    failure = request.signal.reason ?? cause ?? failure;
    call.off('cancelled', cancel);
    if (failure) reply(asStatus(failure));
    else reply(null, response);
    context.metrics.archiveBytes.observe(upload.size);
    request.note({ archiveBytes: upload.size });
    request.end(failure);
  };
}

function asStatus({ kind, message }: Failure): Partial<ServerErrorResponse> {
  let details = '';
  let size = 0;
  // Passing through UTF-8 mends lone surrogates, which cannot be percent-encoded.
  for (const character of Buffer.from(message.slice(0, LONGEST_DETAILS + 1)).toString()) {
    size += encodeURI(character).length;
    if (size > LONGEST_DETAILS) return { code: status[FAILURES[kind].grpc], details: `${details}…` };
    details += character;
  }
  return { code: status[FAILURES[kind].grpc], details };
}
