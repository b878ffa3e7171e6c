import type { Session } from 'node:inspector';

interface Target {
  readonly title: string;
  answer?: (bytes: number) => void;
}

const QUESTION = JSON.stringify({ id: 1, method: 'Runtime.getHeapUsage' });

/**
 * Reads the heap size of workers that are too busy to answer a message.
 *
 * A worker's own heap limit is not enough. If one allocation overshoots it by more than 16 MB, as a long list or a
 * large text does, V8 aborts the whole process. So that limit lies far above ours, which is kept by looking.
 * Before Node 22 only the inspector can look. The session is inside the process and opens no port.
 */
export class HeapGauge {
  private session: Promise<Session | undefined> | undefined;
  private readonly targets = new Map<string, Target>();

  /** Calls `answer` soon, unless the worker with this name ends first. Only the latest question is answered. */
  async ask(name: string, answer: (bytes: number) => void): Promise<void> {
    // A Node that was built without the inspector is left with V8's limit.
    this.session ??= this.connect().catch(() => undefined);
    const session = await this.session;
    for (const [sessionId, target] of this.targets) {
      if (!target.title.endsWith(name)) continue;
      target.answer = answer;
      session?.post('NodeWorker.sendMessageToWorker', { sessionId, message: QUESTION });
    }
  }

  private async connect(): Promise<Session> {
    const session = new (await import('node:inspector')).Session();
    session.connect();
    session.on('NodeWorker.attachedToWorker', ({ params }) => {
      this.targets.set(params.sessionId, { title: params.workerInfo.title });
    });
    session.on('NodeWorker.detachedFromWorker', ({ params }) => this.targets.delete(params.sessionId));
    session.on('NodeWorker.receivedMessageFromWorker', ({ params }) => {
      const bytes: number = JSON.parse(params.message).result?.usedSize ?? 0;
      // This may interrupt other code of this thread, so the answer waits for the event loop.
      setImmediate(() => this.targets.get(params.sessionId)?.answer?.(bytes));
    });
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
    return session;
  }
}
