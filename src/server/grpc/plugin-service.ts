import {
  type handleClientStreamingCall,
  type handleUnaryCall,
  type ServerErrorResponse,
  status,
  type UntypedServiceImplementation,
} from '@grpc/grpc-js';
import { appFields } from '../../argocd/log.js';
import type { Environment } from '../../argocd/variables.js';
import type { OperatorSettings } from '../../settings/table.js';
import type { MemoryBudget } from '../../sources/archive/store.js';
import { FAILURES, Failure } from '../jobs/failure.js';
import type { Job, Method, Replies, Stage } from '../jobs/messages.js';
import type { Pool } from '../pool/pool.js';
import type { Metrics } from '../requests/metrics.js';
import type { Request, Requests } from '../requests/requests.js';
import type { StreamMessage } from './protocol.js';
import { Spool } from './spool.js';
import { Upload } from './upload.js';

export interface PluginContext {
  readonly pool: Pool;
  readonly requests: Requests;
  readonly metrics: Metrics;
  readonly operator: OperatorSettings;
  readonly tempDir: string;
  /** What all uploads together may keep in memory. */
  readonly uploadMemory: MemoryBudget;
}

type AppCall<M extends Method> = Omit<Job<M>, 'source'>;
type Respond<M extends Method> = (call: AppCall<M>, upload: Upload, request: Request) => Promise<object>;

/** A status travels in a header, percent-encoded, and clients take as little as 8 KiB of those. */
const LONGEST_DETAILS = 7000;
/** The build for the Parameters tab gives up sooner by itself, unless it is inside one long step. */
const WARNINGS_MS = 8000;

/** The four methods of one socket. Without `discovers`, Argo CD uses the socket only for apps that name it. */
export function pluginMethods(context: PluginContext, discovers: boolean): UntypedServiceImplementation {
  async function work<M extends Method>(call: AppCall<M>, upload: Upload, request: Request): Promise<Replies[M]> {
    const job = { ...call, source: await upload.archive() };
    const { signal, onStage } = request;
    const { reply, facts } = await context.pool.run({ job, project: projectOf(call.env), signal, onStage });
    request.note(facts ?? {});
    return reply;
  }

  /** The tab is where a person mends a bad parameter, so it outlives a build that has to be ended. */
  async function parameters(call: AppCall<'parameters'>, upload: Upload, request: Request) {
    const impatience = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const onStage = (stage: Stage): void => {
      request.onStage(stage);
      if (stage.name === 'build') timer ??= setTimeout(() => impatience.abort(), WARNINGS_MS);
    };
    const signal = AbortSignal.any([request.signal, impatience.signal]);
    return work(call, upload, { ...request, signal, onStage })
      .catch(() => work({ ...call, withoutBuild: true }, upload, request))
      .finally(() => clearTimeout(timer));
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
      parameterAnnouncements: await parameters(...call),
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
    const spool = new Spool(context.uploadMemory, context.tempDir);
    const upload = new Upload(call, spool, context.operator['max-archive-size'], request.signal);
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

/** Argo CD names the project from 3.0 on, and not in every call. The repository is then the nearest thing to a team. */
function projectOf(env: Environment): string {
  return env.get('ARGOCD_APP_PROJECT_NAME') || (env.get('ARGOCD_APP_SOURCE_REPO_URL') ?? '');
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
