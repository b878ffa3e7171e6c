import { styleText } from 'node:util';
import { diffArrays } from 'diff';
import { harmless } from '../../diagnostics/harmless.js';
import type { Node } from '../../yaml/tree.js';
import { writeDocuments } from '../../yaml/write.js';
import { MOST_EDITS } from './changes.js';

const STYLES = {
  added: 'green',
  removed: 'red',
  heading: 'bold',
  note: 'dim',
  alert: 'yellow',
  plain: undefined,
} as const;

export type Span = readonly [text: string, style: keyof typeof STYLES];
export type Line = readonly Span[];

/** Text from a repository must not move the cursor, recolour the terminal or start a line of its own. */
export function printable(text: string): string {
  return harmless(text).replaceAll('\n', '<U+000A>');
}

export function showLines(lines: readonly Line[], color: boolean): string {
  const paint = ([text, style]: Span): string => {
    const format = color && text && STYLES[style];
    return format ? styleText(format, printable(text), { validateStream: false }) : printable(text);
  };
  return lines.map((line) => `${line.map(paint).join('')}\n`).join('');
}

export function plainText(line: Line): string {
  return line.map(([text]) => text).join('');
}

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

function isLongText(node: Node | undefined): boolean {
  return node?.kind === 'scalar' && node.text.includes('\n');
}

function valueLines(node: Node | undefined): string[] {
  if (!node) return [];
  const text = node.kind === 'scalar' && isLongText(node) ? node.text : writeDocuments([node]);
  return text.replace(/\n$/, '').split('\n');
}

const CONTEXT = 2;

/** A value before and after, with `-` and `+` in the first column. Of a long text, only what changed is shown. */
export function changeLines(before: Node | undefined, after: Node | undefined, indent: string): Line[] {
  const marked = (lines: string[], added: boolean): Line[] =>
    lines.map((line) => [[`${added ? '+' : '-'}${indent}${line}`, added ? 'added' : 'removed']]);
  const unchanged = (lines: string[]): Line[] => lines.map((line) => [[` ${indent}${line}`, 'note']]);
  const whole = (): Line[] => [...marked(valueLines(before), false), ...marked(valueLines(after), true)];
  if (before?.kind !== 'scalar' || after?.kind !== 'scalar' || !(isLongText(before) || isLongText(after)))
    return whole();
  const [old, now] = [before.text.split('\n'), after.text.split('\n')];
  if (!old.at(-1) && !now.at(-1)) for (const lines of [old, now]) lines.pop();
  const runs = diffArrays(old, now, { maxEditLength: MOST_EDITS });
  if (!runs) return whole();
  return runs.flatMap(({ added, removed, value }, index) => {
    if (added || removed) return marked(value, added);
    const [head, tail] = [index === 0 ? 0 : CONTEXT, index === runs.length - 1 ? 0 : CONTEXT];
    if (value.length <= head + tail + 1) return unchanged(value);
    return unchanged([...value.slice(0, head), '…', ...value.slice(value.length - tail)]);
  });
}
