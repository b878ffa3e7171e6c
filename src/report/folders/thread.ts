/** The program of a thread that helps to compare many folders. */
import { parentPort, workerData } from 'node:worker_threads';
import { steadyTree } from '../../applications/steady-tree.js';
import { SharedLookUps } from '../../sources/session/look-ups.js';
import { wholeDisk } from '../../sources/trees/disk.js';
import { FolderComparer } from './comparer.js';
import { workThrough } from './queue.js';
import type { ThreadData, ThreadResult } from './threads.js';

const { cwd, setup, options, jobs, taken } = workerData as ThreadData;
const controller = new AbortController();
parentPort?.once('message', () => controller.abort()).unref();

// Its programs stay where a terminal signals them, like those of the main thread.
const hostOptions = { ...options, signal: controller.signal, processGroups: false, lookUps: new SharedLookUps() };
const comparer = new FolderComparer(steadyTree(wholeDisk(cwd)), setup, hostOptions);
await workThrough(comparer, jobs, taken, (...result: ThreadResult) => parentPort?.postMessage(result));
