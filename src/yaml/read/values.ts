import { goStyle } from '../go-style.js';
import { resolvePlain } from '../scalars.js';
import { canonicalTimestamp } from '../timestamps.js';
import { Scalar } from '../tree.js';

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

/** A scalar as its tag makes it, or nothing when it does not fit. Any tag that go-yaml does not know makes a string. */
export function withTag(scalar: Scalar, tag: string): Scalar | undefined {
  const { text, style, source, offset } = scalar;
  const name = /^(?:!!|tag:yaml\.org,2002:)(.*)/.exec(tag)?.[1];
  switch (name) {
    case 'null':
    case 'bool':
    case 'int':
    case 'float':
    case 'timestamp': {
      const type = resolvePlain(text);
      const fits = type === name || (name === 'float' && type === 'int');
      return fits ? new Scalar(text, type, 'plain', source, offset) : undefined;
    }
    case 'binary': {
      const digits = text.replace(/[\r\n]/g, '');
      if (digits.length % 4 !== 0 || !BASE64.test(digits)) return undefined;
      return new Scalar(Buffer.from(digits, 'base64').toString(), 'string', 'plain', source, offset);
    }
    default:
      return tag === '!' ? scalar : new Scalar(text, 'string', style, source, offset);
  }
}

/** kustomize prints a resource and reads it again. In brackets that puts quotes around an empty value and a time. */
export function isQuotedByReprint(text: string): boolean {
  return text === '' || (text.includes(':') && canonicalTimestamp(text) !== undefined);
}

/**
 * A `>` block after kustomize has printed it and read it again. Its printer decides by the block's first line whether
 * to double each line break, where it should look at the next line. Applications run with the outcome, so it is kept.
 */
export function reprintFolded(text: string): string {
  if (!text.includes('\n') || goStyle(text, 'folded', false) !== 'folded') return text;
  if (/^\n*[ \t]/.test(text)) {
    const join = (_: string, line: string, breaks: string): string => line + (breaks || ' ');
    return text.replace(/^([^ \t\n].*)\n(\n*)(?=[^ \t\n])/gm, join);
  }
  return text.replace(/^[^ \t\n].*\n(?=\n*[ \t]|\n+(?![\s\S]))/gm, '$&\n');
}
