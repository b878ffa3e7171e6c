import { writeSync } from 'node:fs';
import { KustardError } from '../../diagnostics/error.js';
import { errorCode, systemReason } from '../../sources/system/errors.js';

/** Ends the process without a message, with the status that a shell gives for the signal. */
export class Interrupted extends Error {
  constructor(readonly status: number) {
    super('interrupted');
  }
}

const SIGPIPE_STATUS = 141;

/** Writes all of the text to stdout, however slowly it is read, or fails. */
export async function print(text: string): Promise<void> {
  const bytes = Buffer.from(text);
  try {
    const written = writeUntilFull(1, bytes);
    if (written === bytes.length) return;
    await new Promise<void>((resolve, reject) => {
      process.stdout.once('error', reject);
      process.stdout.write(bytes.subarray(written), (error) => (error ? reject(error) : resolve()));
    });
  } catch (error) {
    if (errorCode(error) === 'EPIPE') throw new Interrupted(SIGPIPE_STATUS);
    throw new KustardError(`cannot write the output: ${systemReason(error)}`);
  }
}

/** Plain writes spare the loading of Node's streams. A pipe that does not block takes only what fits. */
function writeUntilFull(descriptor: 1 | 2, bytes: Uint8Array): number {
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(descriptor, bytes, written);
  } catch (error) {
    if (errorCode(error) !== 'EAGAIN') throw error;
  }
  return written;
}

/** Once a text waits in Node's stream, later ones must queue behind it. */
let stderrIsBehind = false;

/** Writes to stderr. A reader that has left is no reason to fail. */
export function tell(text: string): void {
  const bytes = Buffer.from(text);
  try {
    const written = stderrIsBehind ? 0 : writeUntilFull(2, bytes);
    if (written === bytes.length) return;
    if (!stderrIsBehind) process.stderr.on('error', () => {});
    stderrIsBehind = true;
    process.stderr.write(bytes.subarray(written));
  } catch {
    // There is nobody left to tell.
  }
}
