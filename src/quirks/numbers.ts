import { canonicalText } from '../yaml/scalars.js';
import type { Scalar } from '../yaml/tree.js';

/** A float as Go prints it by default: with an exponent from a million up, and below a ten-thousandth. */
export function goFloat(number: number): string {
  const [digits, exponent] = number.toExponential().split('e') as [string, string];
  if (!(Number(exponent) < -4 || Number(exponent) >= 6)) return String(number);
  return `${digits}e${exponent[0]}${exponent.slice(1).padStart(2, '0')}`;
}

/** A number or a boolean as a var gives it. An integer is read in base ten, so `0644` is 644. */
export function varText(value: Scalar, isInsideText: boolean): string {
  if (value.type === 'int' && /^[-+]?\d+$/.test(value.text)) return String(BigInt(value.text));
  const text = canonicalText(value);
  return value.type === 'float' && isInsideText && /\d/.test(text) ? goFloat(Number(text)) : text;
}
