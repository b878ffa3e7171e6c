import { expect, test } from 'vitest';
import { showError } from '../../src/secrets/show-error.js';
import { decodeText } from '../../src/yaml/decode.js';
import { refusal } from './helpers.js';

const TEXT = 'a: é🎉\r\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16 LE', utf16(`\ufeff${TEXT}`)],
  ['UTF-16 BE', utf16(`\ufeff${TEXT}`).swap16()],
])('reads %s', (_, bytes) => {
  expect(decodeText(bytes, 'a.yaml')).toBe(TEXT);
});

test.each([
  ['Latin-1', Buffer.from('a: b\nb: é\n', 'latin1'), 'UTF-8'],
  ['UTF-16 without a mark', utf16(TEXT), 'UTF-8'],
  ['half of a surrogate pair', utf16('\ufeffa\n\ud800b'), 'UTF-16LE'],
  ['a cut file', utf16('\ufeffa\nb').swap16().subarray(0, -1), 'UTF-16BE'],
])('refuses %s, and says what to do', (_, bytes, encoding) => {
  expect(showError(refusal(() => decodeText(bytes, 'a.yaml')))).toBe(
    `a.yaml is not valid ${encoding}\nSave the file as UTF-8.`,
  );
});
