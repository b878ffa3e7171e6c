import { readSync } from 'node:fs';

export function readRange(descriptor: number, offset: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size);
  for (let done = 0; done < size; ) {
    const read = readSync(descriptor, bytes, done, size - done, offset + done);
    if (read === 0) throw new RangeError('the file ends early');
    done += read;
  }
  return bytes;
}
