/** The forms of text that Kubernetes knows. */
import { isIP } from 'node:net';
import { all, type Check, formed, range, type TextForm } from './checks.js';

function form(pattern: RegExp, longest: number, expected: string): TextForm {
  return { test: (text) => text.length <= longest && pattern.test(text), expected };
}

const LABEL = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
const WORD = /^[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?$/;
const ENDS = 'with a letter or digit at each end';

export const DNS_LABEL = form(new RegExp(`^${LABEL}$`), 63, `at most 63 lower-case letters, digits and "-", ${ENDS}`);
export const DNS_1035_LABEL = form(
  new RegExp(`^(?=[a-z])${LABEL}$`),
  63,
  'at most 63 lower-case letters, digits and "-", with a letter first and no "-" last',
);
export const DNS_SUBDOMAIN = form(
  new RegExp(`^${LABEL}(?:\\.${LABEL})*$`),
  253,
  `at most 253 lower-case letters, digits, "-" and ".", ${ENDS}`,
);
export const PATH_SEGMENT = form(/^(?!\.\.?$)[^/%]*$/, Infinity, 'a name without "/" or "%"');
export const DATA_KEY = form(
  /^(?!\.$|\.\.)[-.\w]+$/,
  253,
  'at most 253 letters, digits, "-", "_" and ".", without ".." first',
);

export const LABEL_VALUE: TextForm = {
  test: (text) => text === '' || (text.length <= 63 && WORD.test(text)),
  expected: `at most 63 letters, digits, "-", "_" and ".", ${ENDS}`,
};

export const QUALIFIED_NAME: TextForm = {
  test(text) {
    const slash = text.indexOf('/');
    const name = text.slice(slash + 1);
    return name !== '' && LABEL_VALUE.test(name) && (slash < 0 || DNS_SUBDOMAIN.test(text.slice(0, slash)));
  },
  expected: `${LABEL_VALUE.expected}, perhaps after a prefix such as example.com/`,
};

export const IP_ADDRESS: TextForm = {
  // Kubernetes still takes leading zeros in the fields that always did.
  test: (text) => isIP(text.replace(/(^|\.)0+(?=\d)/g, '$1')) > 0,
  expected: 'an IP address',
};

export const CIDR: TextForm = {
  test(text) {
    const [, address = '', bits] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
    return IP_ADDRESS.test(address) && Number(bits) <= (address.includes(':') ? 128 : 32);
  },
  expected: 'a range of addresses such as 10.0.0.0/8',
};

export const BASE64: TextForm = {
  test(text) {
    const bare = text.replace(/[\r\n]/g, '');
    return bare.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(bare);
  },
  expected: 'base64',
};

export const TIME: TextForm = {
  test: (text) =>
    /^\d{4}-(?:0[1-9]|1[012])-(?:0[1-9]|[12]\d|3[01])T\d\d?:[0-5]\d:[0-5]\d(?:[.,]\d+)?(?:Z|[-+]\d\d:\d\d)$/.test(text),
  expected: 'a time such as 2025-01-31T12:00:00Z',
};

const PORT_NAME = form(
  /^(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*$/,
  15,
  'a port name of at most 15 lower-case letters, digits and single "-", with at least one letter',
);

export const dnsLabel = formed('name', DNS_LABEL);
export const dnsSubdomain = formed('name', DNS_SUBDOMAIN);
export const qualifiedName = formed('label', QUALIFIED_NAME);
export const labelValue = formed('label', LABEL_VALUE);
export const dataKey = formed('data-key', DATA_KEY);
export const ipAddress = formed('format', IP_ADDRESS);
export const portNumber = range(1, 65535, 'port');
export const portName: Check = (field) => {
  if (!field.isText || PORT_NAME.test(field.text)) return;
  field.mustBe('port', PORT_NAME.expected, /^\d+$/.test(field.text) ? 'A number takes no quotes.' : undefined);
};
export const portNumberOrName = all(portNumber, portName);
