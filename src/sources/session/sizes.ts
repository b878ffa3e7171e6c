import { overLimit } from '../../settings/limits.js';
import type { Limits } from '../../settings/table.js';

/** A repository or a chart has the same limits as an archive from Argo CD. */
export function checkSize(name: string, entries: number, bytes: number, limits: Limits): void {
  if (entries > limits['max-entries']) {
    throw overLimit(`${name} has too many files`, 'max-entries', limits['max-entries']);
  }
  if (bytes > limits['max-unpacked-size']) {
    throw overLimit(`${name} is too large`, 'max-unpacked-size', limits['max-unpacked-size']);
  }
}
