/** The functions that Kubernetes adds to CEL. A rule that needs another one fails, and counts as not checked. */
import { BlockList, isIP } from 'node:net';
import type { TextForm } from '../../values/checks.js';
import { DNS_1035_LABEL, DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME } from '../../values/forms.js';
import { patternOf } from '../../values/patterns.js';
import { parseQuantity } from '../../values/quantity.js';
import { parseUrl, Url } from '../url.js';

type Functions = Readonly<Record<string, (...args: never[]) => unknown>>;

class Quantity {
  constructor(readonly amount: number) {}
}

class Address {
  constructor(
    readonly text: string,
    readonly family: number,
  ) {}
}

class Cidr {
  constructor(
    readonly address: Address,
    readonly bits: number,
  ) {}
}

export class Format {
  constructor(readonly form: TextForm) {}
}

/** What stands before the dot in `sets.contains(a, b)` and `format.dns1123Label()`. */
class Sets {}
class Formats {}

export const TYPES = { Quantity, Address, Cidr, Url, Format, Sets, Formats };
export const NAMESPACES = { sets: new Sets(), format: new Formats() };

/**
 * Methods that the library has in a form of its own, which cannot be replaced: its `matches` backtracks, and its
 * `lowerAscii` and `upperAscii` change every letter. Calls of them are pointed at these names.
 */
export const RENAMED = new Map([
  ['matches', 'matchesInLinearTime'],
  ['lowerAscii', 'lowerOnlyAscii'],
  ['upperAscii', 'upperOnlyAscii'],
]);

function unreadable(): never {
  throw new Error('the function cannot read its argument');
}

const TEXTS: Functions = {
  'string.matchesInLinearTime(string): bool': (text: string, pattern: string) =>
    (patternOf(pattern) || unreadable)(text),
  'string.lowerOnlyAscii(): string': (text: string) => text.replace(/[A-Z]+/g, (part) => part.toLowerCase()),
  'string.upperOnlyAscii(): string': (text: string) => text.replace(/[a-z]+/g, (part) => part.toUpperCase()),
  'string.replace(string, string): string': (text: string, from: string, to: string) => text.replaceAll(from, () => to),
  'string.charAt(int): string': (text: string, index: bigint) => [...text][Number(index)] ?? '',
};

type Ordered = number | bigint | string;

const extreme = (list: Ordered[], isBetter: (a: Ordered, b: Ordered) => boolean): Ordered =>
  list.reduce((best, item) => (isBetter(item, best) ? item : best));

/** Maps and lists would need CEL's own comparison. */
const single = (item: unknown): unknown => (typeof item === 'object' ? unreadable() : item);

function isIn(list: unknown[]): (item: unknown) => boolean {
  const members = new Set(list.map(single));
  return (item) => members.has(single(item));
}

const LISTS: Functions = {
  'list.isSorted(): bool': (list: Ordered[]) =>
    list.every((item, index) => index === 0 || (list[index - 1] as Ordered) <= item),
  'list.sum(): dyn': (list: number[]) => (list.length > 0 ? list.reduce((sum, item) => sum + item) : 0n),
  'list.min(): dyn': (list: Ordered[]) => extreme(list, (a, b) => a < b),
  'list.max(): dyn': (list: Ordered[]) => extreme(list, (a, b) => a > b),
  'list.indexOf(dyn): int': (list: unknown[], item: unknown) => BigInt(list.indexOf(single(item))),
  'Sets.contains(list, list): bool': (_: Sets, a: unknown[], b: unknown[]) => b.every(isIn(a)),
  'Sets.intersects(list, list): bool': (_: Sets, a: unknown[], b: unknown[]) => b.some(isIn(a)),
  'Sets.equivalent(list, list): bool': (_: Sets, a: unknown[], b: unknown[]) => b.every(isIn(a)) && a.every(isIn(b)),
};

/** Here Kubernetes takes neither a zone nor an IPv4 address within an IPv6 one. */
function parseAddress(text: string): Address | undefined {
  const family = /%|^::ffff:\d+\./i.test(text) ? 0 : isIP(text);
  return family ? new Address(text, family) : undefined;
}

function parseCidr(text: string): Cidr | undefined {
  const [, written = '', bits] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  const address = parseAddress(written);
  return address && Number(bits) <= (address.family === 4 ? 32 : 128) ? new Cidr(address, Number(bits)) : undefined;
}

function containsAddress({ address, bits }: Cidr, { text, family }: Address): boolean {
  const [range, type] = [new BlockList(), address.family === 4 ? 'ipv4' : 'ipv6'] as const;
  range.addSubnet(address.text, bits, type);
  return family === address.family && range.check(text, type);
}

const NETWORK: Functions = {
  'isIP(string): bool': (text: string) => parseAddress(text) !== undefined,
  'ip(string): Address': (text: string) => parseAddress(text) ?? unreadable(),
  'Address.family(): int': ({ family }: Address) => BigInt(family),
  'isCIDR(string): bool': (text: string) => parseCidr(text) !== undefined,
  'cidr(string): Cidr': (text: string) => parseCidr(text) ?? unreadable(),
  'Cidr.ip(): Address': ({ address }: Cidr) => address,
  'Cidr.prefixLength(): int': ({ bits }: Cidr) => BigInt(bits),
  'Cidr.containsIP(Address): bool': containsAddress,
  'Cidr.containsIP(string): bool': (cidr: Cidr, text: string) =>
    containsAddress(cidr, parseAddress(text) ?? unreadable()),
  'isURL(string): bool': (text: string) => parseUrl(text) !== undefined,
  'url(string): Url': (text: string) => parseUrl(text) ?? unreadable(),
  'Url.getScheme(): string': ({ scheme }: Url) => scheme,
  'Url.getHost(): string': ({ host }: Url) => host,
  'Url.getHostname(): string': ({ hostname }: Url) => hostname,
  'Url.getPort(): string': ({ port }: Url) => port,
  'Url.getEscapedPath(): string': ({ path }: Url) => (/^(?:\/[\w./~%-]*)?$/.test(path) ? path : unreadable()),
};

const QUANTITIES: Functions = {
  'isQuantity(string): bool': (text: string) => parseQuantity(text) !== undefined,
  'quantity(string): Quantity': (text: string) => new Quantity(parseQuantity(text) ?? unreadable()),
  'Quantity.isGreaterThan(Quantity): bool': (a: Quantity, b: Quantity) => a.amount > b.amount,
  'Quantity.isLessThan(Quantity): bool': (a: Quantity, b: Quantity) => a.amount < b.amount,
  'Quantity.compareTo(Quantity): int': (a: Quantity, b: Quantity) => BigInt(Math.sign(a.amount - b.amount)),
  'Quantity.isInteger(): bool': ({ amount }: Quantity) => Number.isInteger(amount),
  'Quantity.asInteger(): int': ({ amount }: Quantity) => BigInt(amount),
  'Quantity.asApproximateFloat(): double': ({ amount }: Quantity) => amount,
};

const NAMED_FORMS = {
  dns1123Label: DNS_LABEL,
  dns1123Subdomain: DNS_SUBDOMAIN,
  dns1035Label: DNS_1035_LABEL,
  qualifiedName: QUALIFIED_NAME,
  labelValue: LABEL_VALUE,
};

const FORMATS: Functions = Object.fromEntries(
  Object.entries(NAMED_FORMS).map(([name, form]) => [`Formats.${name}(): Format`, () => new Format(form)]),
);

export const FUNCTIONS: Functions = { ...TEXTS, ...LISTS, ...NETWORK, ...QUANTITIES, ...FORMATS };
