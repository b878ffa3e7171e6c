import { resolvePlain } from '../scalars.js';
import { type Scalar, scalarNode, stringNode } from '../tree.js';

const BASE64 = /^[A-Za-z\d+/]*={0,2}$/;

/** A scalar as its tag makes it, or nothing when it does not fit. Any tag that go-yaml does not know makes a string. */
export function withTag(scalar: Scalar, tag: string): Scalar | undefined {
  const { text } = scalar;
  const name = /^(?:!!|tag:yaml\.org,2002:)(.*)/.exec(tag)?.[1];
  switch (name) {
    case 'null':
    case 'bool':
    case 'int':
    case 'float':
    case 'timestamp': {
      const type = resolvePlain(text);
      const fits = type === name || (name === 'float' && type === 'int');
      return fits ? scalarNode({ text, type, place: scalar }) : undefined;
    }
    case 'binary': {
      const digits = text.replace(/[\r\n]/g, '');
      if (digits.length % 4 !== 0 || !BASE64.test(digits)) return undefined;
      return stringNode(Buffer.from(digits, 'base64').toString(), scalar);
    }
    default:
      return tag === '!' ? scalar : scalar.with({ type: 'string' });
  }
}
