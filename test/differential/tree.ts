/** A part of a document, of whatever shape the dice gave it. */
// biome-ignore lint/suspicious/noExplicitAny: no shape is known
export type Value = any;

/** A scalar that is written to the letter, such as `0x1F` or `'yes'`. */
export class Raw {
  constructor(readonly text: string) {}
}

/** Documents as the text of a file or of a value. They stay a structure until then, so that they can be shrunk. */
export class Documents {
  constructor(
    readonly documents: unknown[],
    readonly format: 'yaml' | 'json' | 'indented json' = 'yaml',
  ) {}
}

export type Tree = Record<string, Documents | string>;

/** The folder that is built. */
export const TOP = 'top';

export const yaml = (...documents) => new Documents(documents);
export const isMap = (value) => value?.constructor === Object;
export const entriesOf = (map): [string, Value][] => Object.entries(map).filter(([, value]) => value !== undefined);

const isSafe = (text) => /^[a-z$/][\w./=$()-]*$/i.test(text) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(text);

function lines(value): string[] | string {
  if (value instanceof Raw) return value.text;
  if (value instanceof Documents) {
    const text = print(value);
    return text.trim() ? `|\n${text.trimEnd()}` : '""';
  }
  if (typeof value === 'string') return isSafe(value) ? value : JSON.stringify(value);
  if (Array.isArray(value)) return value.length > 0 ? value.flatMap((item) => entry('-', item)) : '[]';
  if (!isMap(value)) return String(value);
  const entries = entriesOf(value);
  return entries.length > 0 ? entries.flatMap(([key, item]) => entry(`${lines(key)}:`, item)) : '{}';
}

function entry(lead, value): string[] {
  const below = lines(value);
  const [first, ...rest] = typeof below === 'string' ? below.split('\n') : lead === '-' ? below : ['', ...below];
  const margin = lead !== '-' && Array.isArray(value) ? '' : '  ';
  return [`${lead} ${first}`.trimEnd(), ...rest.map((line) => margin + line)];
}

function print({ documents, format }: Documents): string {
  if (format === 'yaml') return documents.map((one) => `${[lines(one)].flat().join('\n')}\n`).join('---\n');
  const plain = (_, value) => (value instanceof Raw ? value.text : value instanceof Documents ? print(value) : value);
  return documents.map((one) => JSON.stringify(one, plain, format === 'json' ? 0 : 2)).join('\n---\n');
}

export function filesOf(tree: Tree): Record<string, string> {
  return Object.fromEntries(
    Object.entries(tree).map(([path, file]) => [path, typeof file === 'string' ? file : print(file)]),
  );
}
