/** The values of `format` in a custom resource's schema. Kubernetes passes over one that it does not know. */
import { isIPv6 } from 'node:net';
import type { TextForm } from '../values/checks.js';
import { BASE64, CIDR, IP_ADDRESS, TIME } from '../values/forms.js';
import { parseUrl } from './url.js';

const time: TextForm = { ...TIME, test: (text) => TIME.test(text.toUpperCase()) };
const matching = (pattern: RegExp, expected: string): TextForm => ({ test: (text) => pattern.test(text), expected });

export const FORMATS = new Map<string | undefined, TextForm>([
  ['byte', BASE64],
  ['date-time', time],
  ['datetime', time],
  ['date', { test: (text) => TIME.test(`${text}T00:00:00Z`), expected: 'a date such as 2025-01-31' }],
  ['duration', matching(/^[-+]?0$|\d\s*[nuµμmshdw]/i, 'a duration such as 1h30m')],
  ['hostname', matching(/^[\p{L}\p{S}\d][-.\p{L}\p{S}\d]*$/u, 'a host name')],
  ['ipv4', { test: (text) => IP_ADDRESS.test(text) && text.includes('.'), expected: 'an IPv4 address' }],
  ['ipv6', { test: isIPv6, expected: 'an IPv6 address' }],
  ['cidr', CIDR],
  ['mac', matching(/^[\da-f]{2}[\da-f:.-]{10,}$/i, 'a MAC address')],
  ['uri', { test: (text) => parseUrl(text) !== undefined, expected: 'a URI' }],
  ['email', matching(/.@./, 'an email address')],
  ['uuid', matching(/^[\da-f]{8}(?:-?[\da-f]{4}){3}-?[\da-f]{12}$/i, 'a UUID')],
]);
