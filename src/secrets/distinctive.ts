/** Whether a value can be hidden wherever it turns up. Hiding `admin` or `5432` everywhere would hide much, and tell it. */
export function isDistinctive(value: string): boolean {
  return value.length >= 16 || (value.length >= 6 && /[a-z]/i.test(value) && /[^a-z./-]/i.test(value));
}
