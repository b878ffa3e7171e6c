/** A line of YAML or JSON, read by its indent alone: most frames are of texts that do not parse. */
export interface Line {
  /** The indent, with the dashes of list items. */
  readonly lead: string;
  /** The key as it is written, with its colon and the blanks after that. Empty if the line has none. */
  readonly head: string;
  readonly key: string;
  /** The rest, without its comment. */
  readonly value: string;
  /** The keys that the line stands under, and then its own. */
  readonly path: readonly string[];
}

const LINE = /^([\s\p{Cf}]*(?:-(?:[\s\p{Cf}]+|$)){0,8})((["']?)([\w./$<-]{1,253})\3\s*:(?:[\s\p{Cf}]+|$))?(.*)$/su;
const COMMENT = /(?:^|[ \t])#.*/s;
/** Nothing is decided by keys that lie deeper, and without a bound the paths would take quadratic room. */
const DEEPEST = 32;

export function outline(texts: readonly string[]): Line[] {
  const parents: { readonly column: number; readonly path: readonly string[] }[] = [];
  return texts.map((text) => {
    const [, lead = '', head = '', , key = '', rest = ''] = LINE.exec(text.replace(/[\r\n]+$/, '')) ?? [];
    const value = rest.replace(COMMENT, '');
    const column = lead.length;
    if (head || value) while ((parents.at(-1)?.column ?? -1) >= column) parents.pop();
    const above = parents.at(-1)?.path ?? [];
    const path = key ? [...above.slice(0, DEEPEST), key] : above;
    if (key) parents.push({ column, path });
    return { lead, head, key, value, path };
  });
}
