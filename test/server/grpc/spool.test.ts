import { createHash, randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Spool } from '../../../src/server/grpc/spool.js';
import { Archives } from '../../../src/server/workers/archives.js';
import { defaultsOf, LIMITS } from '../../../src/settings/table.js';
import { archiveOf } from '../../support/archive.js';
import { testFolder } from '../../support/host.js';

test('an upload beyond the memory for uploads is read from a file, which goes with the request', async () => {
  const [folder, memory, content] = [testFolder(), { bytes: 300_000 }, randomBytes(1_000_000)];
  const archive = archiveOf({ content });
  const spool = new Spool(memory, folder);
  for (let at = 0; at < archive.length; at += 1024) spool.add(archive.subarray(at, at + 1024));
  const packed = spool.end();
  expect(packed.checksum).toBe(createHash('sha256').update(archive).digest('hex'));
  expect([packed.batches.length, readdirSync(folder).length]).toEqual([1, 1]);
  const context = { scratch: testFolder(), signal: new AbortController().signal };
  const read = await new Archives(defaultsOf(LIMITS)).use(structuredClone(packed), context, async (files) =>
    files.read('content'),
  );
  expect(content.equals(read)).toBe(true);
  spool.release();
  expect([memory.bytes, readdirSync(folder)]).toEqual([300_000, []]);
});

test('says when the temporary folder cannot take it', () => {
  const spool = new Spool({ bytes: 0 }, '/dev/null/tmp');
  expect(() => spool.add(Buffer.alloc(2 ** 20))).toThrow('cannot keep the upload in the temporary folder');
});
