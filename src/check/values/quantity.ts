import type { Check } from './checks.js';
import type { Field } from './field.js';

const QUANTITY = /^([-+]?\d*(?:\.\d*)?)(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?\d+))?$/;
const DECIMAL_POWERS: Readonly<Record<string, number>> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** The amount that a text such as `250m` or `1.5Gi` stands for. As in Kubernetes, a number may have no digits. */
export function parseQuantity(text: string): number | undefined {
  const match = text === '' ? null : QUANTITY.exec(text);
  if (!match) return undefined;
  const [, written = '', binary, decimal = '', exponent] = match;
  const digits = /\d/.test(written) ? written : '0';
  if (binary) return Number(digits) * 1024 ** ('KMGTPE'.indexOf(binary) + 1);
  return Number(`${digits}e${exponent ?? DECIMAL_POWERS[decimal] ?? 0}`);
}

export function amountOf(field: Field): number | undefined {
  return field.number ?? parseQuantity(field.text.trim());
}

/** The quantity that `512MB` or `1 gi` was meant to be. */
export function suggestQuantity(text: string): string | undefined {
  const [, digits, unit] = /^(\d{1,20}(?:\.\d{1,20})?) ?([kmgtp])(?:i|b|ib)?$/i.exec(text) ?? [];
  return unit && `Did you mean ${digits}${unit.toUpperCase()}i?`;
}

export const notNegativeAmount: Check = (field) => {
  if ((amountOf(field) ?? 0) < 0) field.mustBe('range', 'at least 0');
};

export const aboveZero: Check = (field) => {
  if ((amountOf(field) ?? 1) <= 0) field.mustBe('range', 'above 0');
};
