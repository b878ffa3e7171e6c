// A worker that misbehaves in the way that a job's path names.

import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { parentPort, threadId } from 'node:worker_threads';

const cache = { hits: 0, misses: 0 };
const enter = (id, name) => parentPort.postMessage({ type: 'stage', id, stage: { name } });
const answer = (id) => parentPort.postMessage({ type: 'answer', id, answer: { reply: threadId }, cache });

const ENDINGS = {
  spin() {
    for (;;);
  },
  exit: () => process.exit(1),
  throw() {
    throw new TypeError('hunter2\n    at hunter2');
  },
  grow() {
    for (const kept = []; ; ) kept.push(new Array(10_000).fill(kept.length));
  },
  // Steps this large would take V8's own limit by surprise, and the process with it.
  leap() {
    for (const kept = []; ; ) kept.push(Buffer.alloc(40e6, 'x').toString());
  },
};

parentPort.on('message', ({ type, id, job, scratch }) => {
  if (type === 'cancel') return answer(id);
  enter(id, 'build');
  if (job.path === 'answer') answer(id);
  if (job.path === 'fetch') enter(id, 'fetch');
  if (!ENDINGS[job.path]) return;
  mkdirSync(`${scratch}/files`, { recursive: true });
  const { pid } = spawn('sleep', ['60'], { detached: true, stdio: 'ignore' });
  parentPort.postMessage({ type: 'child', pid, running: true });
  writeFileSync(process.env.PID_FILE, `${pid}`);
  ENDINGS[job.path]();
});
parentPort.postMessage({ type: 'ready' });
