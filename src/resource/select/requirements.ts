import { KustardError } from '../../diagnostics/error.js';
import type { Place } from '../../diagnostics/place.js';
import type { PairsField } from '../../quirks/shared-labels.js';

/** One comma-separated part of a label or annotation selector. */
export interface Requirement {
  readonly key: string;
  readonly operator: 'in' | 'notin' | 'exists' | 'absent' | '>' | '<';
  readonly values: readonly string[];
}

const INTEGER = /^[-+]?\d{1,19}$/;
const LABEL_TEXT = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const DNS_LABEL = /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/;

function isLabelKey(key: string): boolean {
  const [name = '', prefix, ...more] = key.split('/').reverse();
  if (more.length > 0 || !LABEL_TEXT.test(name)) return false;
  return prefix === undefined || (prefix.length <= 253 && prefix.split('.').every((part) => DNS_LABEL.test(part)));
}

export function meets({ operator, values }: Requirement, value: string | undefined): boolean {
  if (value === undefined) return operator === 'absent' || operator === 'notin';
  if (operator === 'in' || operator === 'notin') return values.includes(value) === (operator === 'in');
  if (operator === 'exists' || operator === 'absent') return operator === 'exists';
  if (!INTEGER.test(value)) return false;
  const bound = BigInt(values[0] as string);
  return operator === '>' ? BigInt(value) > bound : BigInt(value) < bound;
}

class SelectorReader {
  #at = 0;

  constructor(
    private readonly text: string,
    private readonly field: PairsField,
    private readonly place: Place,
  ) {}

  read(): Requirement[] {
    if (this.text.trim() === '') return [];
    const requirements = [this.#requirement()];
    while (this.#take(/,/y)) requirements.push(this.#requirement());
    if (this.#take(/$/y) === undefined) this.#refuse(`a comma or the end is expected at character ${this.#at + 1}`);
    return requirements;
  }

  #requirement(): Requirement {
    const negated = this.#take(/!/y);
    const key = this.#take(/[^\s=!(),<>]+/y) ?? this.#refuse(`a key is expected at character ${this.#at + 1}`);
    if (!isLabelKey(key)) this.#refuse(`${JSON.stringify(key)} is not a valid key`);
    const operator = negated ? undefined : this.#take(/==?|!=|[<>]|(not)?in(?=[\s(])/y);
    if (operator === undefined) return { key, operator: negated ? 'absent' : 'exists', values: [] };
    if (operator === 'in' || operator === 'notin') return { key, operator, values: this.#valueList() };
    const value = this.#value();
    if (operator !== '>' && operator !== '<') {
      return { key, operator: operator === '!=' ? 'notin' : 'in', values: [value] };
    }
    if (!INTEGER.test(value)) this.#refuse(`${operator} needs a whole number`);
    return { key, operator, values: [value] };
  }

  #valueList(): string[] {
    if (!this.#take(/\(/y)) this.#refuse('in and notin need values in parentheses');
    const values = [this.#value()];
    while (this.#take(/,/y)) values.push(this.#value());
    if (!this.#take(/\)/y)) this.#refuse('a closing parenthesis is missing');
    return values;
  }

  #value(): string {
    if (this.field === 'annotations' && this.#take(/"/y)) return this.#restOfQuotedValue();
    const value = (this.#take(/[^,()]+/y) ?? '').trimEnd();
    if (this.field === 'labels' && value && !LABEL_TEXT.test(value)) {
      this.#refuse(`${JSON.stringify(value)} is not a valid label value`);
    }
    return value;
  }

  #restOfQuotedValue(): string {
    let value = '';
    while (this.#at < this.text.length) {
      const character = this.text[this.#at++];
      if (character === '"') return value;
      const escapes = character === '\\' && /["\\]/.test(this.text[this.#at] ?? '');
      value += escapes ? this.text[this.#at++] : character;
    }
    return this.#refuse('a closing quote is missing');
  }

  #take(token: RegExp): string | undefined {
    while (/\s/.test(this.text[this.#at] ?? '')) this.#at++;
    token.lastIndex = this.#at;
    const found = token.exec(this.text)?.[0];
    this.#at += found?.length ?? 0;
    return found;
  }

  #refuse(cause: string): never {
    const forLabels = this.field === 'labels';
    throw new KustardError(
      `the ${forLabels ? 'labelSelector' : 'annotationSelector'} ${JSON.stringify(this.text)} is not valid: ${cause}`,
      this.place,
      forLabels ? undefined : 'A value with a comma or a parenthesis goes in double quotes.',
    );
  }
}

/** Reads Kubernetes' selector syntax. A label's value must be a valid one; an annotation's may be any text. */
export function parseRequirements(text: string, field: PairsField, place: Place): Requirement[] {
  return new SelectorReader(text, field, place).read();
}
