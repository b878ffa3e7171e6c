import { HIDDEN, NOWHERE, type Place } from '../../diagnostics/place.js';
import { shownKey } from '../../secrets/mask.js';
import { isText } from '../../yaml/json.js';
import { canonicalText } from '../../yaml/scalars.js';
import { isNull, itemsOf, type Node, nodeAt, type Scalar, scalarsIn, textOf } from '../../yaml/tree.js';
import type { Finding, NotChecked } from '../findings/finding.js';
import type { RuleName } from '../findings/rules.js';
import { restsOnPlaceholder } from './placeholders.js';

/** The object that is being checked, and what has been found in it. */
export interface Subject {
  readonly name: string;
  /** The cluster's minor version. */
  readonly minor: number;
  readonly findings: Finding[];
  readonly notChecked: NotChecked[];
}

/** A value of a map. */
export type Entry = Field & { readonly key: string };

const LONGEST_SHOWN = 80;
const KEY_REACH = 400;
/** What may stand between a key and its value: the colon, dashes, an anchor and comments. */
const KEY_TO_VALUE = /^["']?:(?:[\s-]|&\S+\s|#[^\n]*\n)*$/;

export function quoted(text: string): string {
  return JSON.stringify(text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text);
}

/** No message shows a Secret's value, or one from an env file. */
const mustStayHidden = ({ secret, source }: Scalar): boolean => Boolean(secret ?? source?.secret);

/** A spot in an object, which may be empty. A value of the wrong type reads as no text, no number and no items. */
export class Field {
  constructor(
    readonly node: Node | undefined,
    readonly subject: Subject,
    readonly parent?: Field,
    readonly key: string | number = '',
  ) {}

  get(...keys: string[]): Field {
    let field: Field = this;
    for (const key of keys) field = new Field(nodeAt(field.node, key), this.subject, field, key);
    return field;
  }

  get items(): Field[] {
    return itemsOf(this.node).map((item, index) => new Field(item, this.subject, this, index));
  }

  get entries(): Entry[] {
    const { node } = this;
    if (node?.kind !== 'map') return [];
    return node.keys.map((key, index) => new Field(node.values[index], this.subject, this, key) as Entry);
  }

  /** For many look-ups in one map. */
  get byKey(): Map<string, Entry> {
    return new Map(this.entries.map((entry) => [entry.key, entry]));
  }

  get root(): Field {
    return this.parent?.root ?? this;
  }

  get exists(): boolean {
    return this.node !== undefined && !isNull(this.node);
  }

  /** Kubernetes takes empty text and an empty list for a field that is not there. */
  get isSet(): boolean {
    const { node } = this;
    return node?.kind === 'list' ? node.items.length > 0 : node?.kind === 'map' || textOf(node) !== '';
  }

  get isText(): boolean {
    return this.node?.kind === 'scalar' && isText(this.node);
  }

  get text(): string {
    return this.isText ? textOf(this.node) : '';
  }

  get number(): number | undefined {
    const { node } = this;
    const isNumber = node?.kind === 'scalar' && (node.type === 'int' || node.type === 'float');
    return isNumber ? Number(canonicalText(node)) : undefined;
  }

  get boolean(): boolean | undefined {
    const { node } = this;
    return node?.kind === 'scalar' && node.type === 'bool' ? canonicalText(node) === 'true' : undefined;
  }

  get isSecret(): boolean {
    return this.node?.kind === 'scalar' && mustStayHidden(this.node);
  }

  get holdsSecret(): boolean {
    return scalarsIn(this.node).some(mustStayHidden);
  }

  /** An odd key in an env file may be a line of a value. */
  get shownKey(): string {
    const key = String(this.key);
    return this.node?.source?.secret && !/^[\w.-]+$/.test(key) ? HIDDEN : shownKey(key, this.node);
  }

  /** The value, for a message. */
  get shown(): string {
    const { node } = this;
    if (node && node.kind !== 'scalar') return `a ${node.kind}`;
    if (this.isSecret) return HIDDEN;
    return this.isText ? quoted(this.text) : textOf(node) || 'null';
  }

  /** As `kustard explain` reads it. */
  get path(): string {
    const { parent, key } = this;
    if (!parent) return '';
    const bracketed = (text: string): string => (/^[\w./:@-]{1,320}$/.test(text) ? text : quoted(text));
    const above = parent.path;
    if (typeof key === 'number') {
      const name = this.get('name');
      return `${above}[${name.text && !name.isSecret ? `name=${bracketed(name.text)}` : key}]`;
    }
    const shown = this.shownKey;
    return /^[\w-]{1,320}$/.test(shown) ? `${above}${above && '.'}${shown}` : `${above}[${bracketed(shown)}]`;
  }

  /** Where the value was written, or the nearest thing around it that was. A map or a list stands at its key. */
  get place(): Place {
    const { node, parent, key } = this;
    if (!node?.source) return parent?.place ?? NOWHERE;
    if (node.kind === 'scalar' || typeof key === 'number' || !parent) return node;
    // A map that a step has changed no longer knows where its keys stand.
    const from = Math.max(0, node.offset - KEY_REACH);
    const before = node.source.text.slice(from, node.offset);
    const at = Math.max(...[':', '":', "':"].map((end) => before.lastIndexOf(key + end)));
    const isOwnKey = at >= 0 && KEY_TO_VALUE.test(before.slice(at + key.length));
    return isOwnKey ? { source: node.source, offset: from + at } : node;
  }

  report(rule: RuleName, message: string, hint?: string): void {
    if (restsOnPlaceholder(rule, this.node, this.root.node)) return;
    const { subject, place, path } = this;
    subject.findings.push({ rule, place, object: subject.name, field: path, message, hint });
  }

  /** Reports the value as not what it must be. A hint would give a secret value away. */
  mustBe(rule: RuleName, expected: string, hint?: string): void {
    this.report(rule, `must be ${expected}, not ${this.shown}`, this.isSecret ? undefined : hint);
  }
}
