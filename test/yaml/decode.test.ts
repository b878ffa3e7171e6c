import { expect, test } from 'vitest';
import { decodeText } from '../../src/yaml/decode.js';
import { refusal } from './helpers.js';

const TEXT = 'a: é🎉\r\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16 LE', utf16(`\ufeff${TEXT}`)],
  ['UTF-16 BE', utf16(`\ufeff${TEXT}`).swap16()],
  ['UTF-16 LE without a mark', utf16(TEXT)],
  ['UTF-16 BE without a mark', utf16(TEXT).swap16()],
])('reads %s', (_, bytes) => {
  expect(decodeText(bytes, 'a.yaml')).toBe(TEXT);
});

test.each([
  [Buffer.concat([Buffer.from('a: \ufffd\n'), Buffer.from('b: é\n', 'latin1')]), /^a.yaml:2: .*UTF-8.*Latin-1/],
  [utf16('\ufeffa\n\ud800b'), /^a.yaml:2: .*UTF-16/],
  [utf16('\ufeffa\nb').subarray(0, -1), /^a.yaml:2: .*middle of a character/],
  [Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0]), /^a.yaml:1: .*UTF-32/],
])('names the line and the cause of bad bytes (%#)', (bytes, message) => {
  expect(refusal(() => decodeText(bytes, 'a.yaml')).message).toMatch(message);
});
