import { warningFields } from '../../argocd/log.js';
import { announce, generate, matches, type PluginCall, parametersTab } from '../../argocd/plugin.js';
import { addRevisionVariables } from '../../argocd/variables.js';
import { KustardError } from '../../diagnostics/error.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import type { BuildResult, ParseCache } from '../../engine/interfaces/request.js';
import { createHost, type HostOptions, type OpenHost } from '../../sources/host.js';
import type { Answer, Job, Method, WorkerSetup } from '../jobs/messages.js';
import type { Archives } from './archives.js';
import { manifestResponse, previewBody } from './replies.js';

export interface JobContext extends Pick<HostOptions, 'lookUps' | 'waitFor' | 'onChild'> {
  readonly setup: WorkerSetup;
  readonly cache: ParseCache;
  readonly archives: Archives;
  readonly signal: AbortSignal;
  /** The job's temporary folder. Whoever needs it makes it. */
  readonly scratch: string;
}

const LOGGED_WARNINGS = 10;

const ANSWERS: { readonly [M in Method]: (call: PluginCall, setup: WorkerSetup, job: Job) => Promise<Answer<M>> } = {
  async generate(call, { messageLimit }) {
    const result = await generate(call);
    return { reply: manifestResponse(result, call.operator, messageLimit), facts: factsOf(result) };
  },
  async render(call) {
    const result = await generate(call);
    return { reply: previewBody(result, call.operator), facts: factsOf(result) };
  },
  async match(call, { discovery }) {
    const matched = matches(call, discovery);
    return { reply: matched, facts: { matched } };
  },
  parameters: async (call, _setup, job) => ({ reply: job.withoutBuild ? announce(call) : await parametersTab(call) }),
};

/** All that a job makes, other than what is cached, is made here and ends here. */
export async function runJob(job: Job, context: JobContext): Promise<Answer> {
  const { setup, cache, signal, lookUps, waitFor, onChild, scratch } = context;
  const { operator, processEnv, defaults, settings } = setup;
  const { method, path } = job;
  const env = new Map(job.env);
  const host = createHost({
    operator,
    processEnv,
    plugin: { env },
    signal,
    lookUps,
    waitFor,
    onChild,
    tempDir: scratch,
  });
  try {
    signal.throwIfAborted();
    return await withFiles(job, env, host, context, (files) => {
      if (files.find(path).kind === 'outside') {
        throw new KustardError(`the application's path ${JSON.stringify(path)} is outside the repository`);
      }
      // Whoever may ask for a preview may send patches, and could move a decrypted value out of its Secret.
      const encryptedFiles = method === 'generate' ? 'decrypt' : 'placeholders';
      const call = { files, path, env, operator, defaults, settings, host, cache, signal, encryptedFiles } as const;
      return ANSWERS[method](call, setup, job);
    });
  } finally {
    await host.close();
  }
}

async function withFiles(
  { source, path }: Job,
  env: Map<string, string>,
  host: OpenHost,
  context: JobContext,
  work: (files: FileTree) => Promise<Answer>,
): Promise<Answer> {
  if ('checksum' in source) {
    return context.archives.use(source, context, async (files, archiveReused) => {
      const { reply, facts } = await work(files);
      return { reply, facts: { ...facts, archiveReused } };
    });
  }
  const { files, commit } = await host.checkout({ ...source, path });
  addRevisionVariables(env, commit, source.pluginEnv);
  return work(files);
}

function factsOf({ objects, warnings }: BuildResult): Answer['facts'] {
  const firstWarnings = warnings
    .slice(0, LOGGED_WARNINGS)
    .map((warning) => ({ message: warning.message, ...warningFields(warning) }));
  return { objects: objects.length, warnings: warnings.length, ...(warnings.length ? { firstWarnings } : {}) };
}
