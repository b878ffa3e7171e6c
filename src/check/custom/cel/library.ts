/** CEL with the functions that Kubernetes adds. A rule that needs another one fails, and counts as not checked. */
import { createRequire } from 'node:module';
import { isIP } from 'node:net';
import type { Environment } from '@marcbachmann/cel-js';
import { remembered } from '../../../collections/groups.js';
import { CIDR } from '../../values/forms.js';
import { patternOf } from '../../values/patterns.js';
import { parseQuantity } from '../../values/quantity.js';

export type Expression = (variables: object) => unknown;

/** The library's own `matches` backtracks, and cannot be replaced. Calls of it are pointed at this function. */
const LINEAR_MATCHES = 'matchesInLinearTime';

class Quantity {
  constructor(readonly amount: number) {}
}

class Address {
  constructor(readonly family: number) {}
}

function unreadable(): never {
  throw new Error('the function cannot read its argument');
}

type Ordered = number | bigint | string;
const extreme = (list: Ordered[], isBetter: (a: Ordered, b: Ordered) => boolean): Ordered =>
  list.reduce((best, item) => (isBetter(item, best) ? item : best));

const FUNCTIONS: Readonly<Record<string, (...args: never[]) => unknown>> = {
  [`string.${LINEAR_MATCHES}(string): bool`]: (text: string, pattern: string) =>
    (patternOf(pattern) || unreadable)(text),
  'string.replace(string, string): string': (text: string, from: string, to: string) => text.replaceAll(from, () => to),
  'string.charAt(int): string': (text: string, index: bigint) => [...text][Number(index)] ?? '',
  'list.isSorted(): bool': (list: Ordered[]) =>
    list.every((item, index) => index === 0 || (list[index - 1] as Ordered) <= item),
  'list.sum(): dyn': (list: number[]) => (list.length > 0 ? list.reduce((sum, item) => sum + item) : 0n),
  'list.min(): dyn': (list: Ordered[]) => extreme(list, (a, b) => a < b),
  'list.max(): dyn': (list: Ordered[]) => extreme(list, (a, b) => a > b),
  'isIP(string): bool': (text: string) => isIP(text) > 0,
  'ip(string): Address': (text: string) => new Address(isIP(text) || unreadable()),
  'Address.family(): int': ({ family }: Address) => BigInt(family),
  'isCIDR(string): bool': CIDR.test,
  'isURL(string): bool': (text: string) => text.startsWith('/') || URL.canParse(text),
  'url(string): Url': (text: string) => new URL(text),
  'Url.getScheme(): string': ({ protocol }: URL) => protocol.slice(0, -1),
  'Url.getHostname(): string': ({ hostname }: URL) => hostname.replace(/^\[|\]$/g, ''),
  'isQuantity(string): bool': (text: string) => parseQuantity(text) !== undefined,
  'quantity(string): Quantity': (text: string) => new Quantity(parseQuantity(text) ?? unreadable()),
  'Quantity.isGreaterThan(Quantity): bool': (a: Quantity, b: Quantity) => a.amount > b.amount,
  'Quantity.isLessThan(Quantity): bool': (a: Quantity, b: Quantity) => a.amount < b.amount,
  'Quantity.compareTo(Quantity): int': (a: Quantity, b: Quantity) => BigInt(Math.sign(a.amount - b.amount)),
  'Quantity.isInteger(): bool': ({ amount }: Quantity) => Number.isInteger(amount),
  'Quantity.asInteger(): int': ({ amount }: Quantity) => BigInt(amount),
  'Quantity.asApproximateFloat(): double': ({ amount }: Quantity) => amount,
};

let environment: Environment | undefined;

function createEnvironment(): Environment {
  const cel = createRequire(import.meta.url)('@marcbachmann/cel-js') as typeof import('@marcbachmann/cel-js');
  const created = new cel.Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false });
  created.registerVariable('self', 'dyn').registerVariable('oldSelf', 'dyn');
  created.registerType('Quantity', Quantity).registerType('Address', Address).registerType('Url', URL);
  for (const [signature, handler] of Object.entries(FUNCTIONS)) created.registerFunction(signature, handler as never);
  return created;
}

function redirectMatches(part: unknown): void {
  if (Array.isArray(part)) for (const item of part) redirectMatches(item);
  else if (typeof part === 'object' && part !== null && 'op' in part && 'args' in part) {
    if (part.op === 'rcall' && Array.isArray(part.args) && part.args[0] === 'matches') part.args[0] = LINEAR_MATCHES;
    redirectMatches(part.args);
  }
}

const expressions = new WeakMap<object, Map<string, Expression>>();

/** Parses a text once for as long as its `owner` lives. It throws if the text is no CEL. */
export function expressionOf(text: string, owner: object): Expression {
  return remembered(
    remembered(expressions, owner, () => new Map()),
    text,
    () => {
      environment ??= createEnvironment();
      const parsed = environment.parse(text);
      redirectMatches(parsed.ast);
      return parsed as Expression;
    },
  );
}

/** The value of a constant expression of kustard's own, or of one that converts `self`. */
export function convert(expression: 'duration(self)' | 'optional.none()', self?: string): unknown {
  return expressionOf(expression, FUNCTIONS)({ self });
}
