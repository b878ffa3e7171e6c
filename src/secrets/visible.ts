import { KustardError } from '../diagnostics/error.js';
import type { Source } from '../diagnostics/place.js';
import { TreeBuilder } from '../yaml/read/builder.js';
import { readStream } from '../yaml/read.js';
import { type MapNode, type Node, nodeAt, type Scalar, textOf } from '../yaml/tree.js';

/** What of one document may be shown. Everything is hidden unless a rule here says that it is harmless. */
export interface Visible {
  /** The end of each harmless stretch of the source, by its start. */
  readonly spans: ReadonlyMap<number, number>;
  /** The keys of the document in the order of the text, hidden ones too, by their start. */
  readonly keys: ReadonlyMap<number, string>;
}

function words(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}

/** Nothing below these is shown, not even keys: they may be pieces of a value that lost its quotes or its `|`. */
const PRIVATE = /literal|^value|^patch$|^env$|^args$|^command$|password|token|credential/i;
/** Their keys are shown, and nothing below those. */
const DATA = /^(?:string|binary|encrypted)?data$/i;
const OPEN_SECTIONS = words(`resources bases components crds configurations generators transformers validators images
  replicas labels commonLabels replacements vars buildMetadata sortOptions openapi patchesStrategicMerge`);
const OPEN_FIELDS = words(`apiVersion kind group version name generateName namespace namePrefix nameSuffix path files
  envs behavior type repo releaseName valuesFile chartHome labelSelector op from fieldPath fieldPaths image replicas
  port containerPort targetPort protocol`);
/** The only values shown of a Secret, in which another may have slipped to any other place. */
const IDENTITY = words('apiVersion kind');
const WORD = /^[\w./$<-]+$/;
/** A path, a name or an address, up to any query. Credentials in an address do not match. */
const HARMLESS = /^ ?(?:[a-z]+:\/\/|git@)?(?:[\w./*~:-]|\[[\w./-]+(?:=[\w.-]+)?\])+(?=\?[^@]*$| ?$)/;
const USER_AND_PASSWORD = /\/\/[^/]*:(?!\d{1,5}(?:\/|$))/;
const CRASH_WORD = /(?:Type|Range|Reference)Error/;
const NEXT_ENTRY = /\s+- /y;
const MOST_TRIES = 4;
/** A larger document is masked whole. Reading it again could take the memory that its refusal is meant to save. */
const LARGEST_DOCUMENT = 2 * 1024 * 1024;

export function visibleAround(source: Source, offset: number): Visible {
  const start = source.text.lastIndexOf('\n---', offset) + 1;
  const next = source.text.indexOf('\n---', offset);
  const text = source.text.slice(start, next < 0 ? undefined : next + 1);
  const isKustomization = !source.within && /(?:^|\/)kustomization(?:\.ya?ml)?$/i.test(source.name);
  const survey = new Survey(text, start);
  for (const root of text.length > LARGEST_DOCUMENT ? [] : readableStart(text, isKustomization)) {
    survey.visit(root, [], isKustomization || isConfiguration(root));
  }
  for (const at of survey.hidden) survey.spans.delete(at);
  return survey;
}

/** Keeps every entry of a map, so that a frame can show both places of a repeated key. */
class RepeatKeeper extends TreeBuilder {
  protected override resolveKeys(map: MapNode): MapNode {
    return map;
  }
}

/** A text that does not parse is read up to the key of its faulty line, or else up to that line. */
function readableStart(whole: string, readPastStrayIndent: boolean): Node[] {
  let text = whole;
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    try {
      const skipped: KustardError[] = [];
      const onSkipped = (error: KustardError): number => skipped.push(error);
      const roots = readStream(new RepeatKeeper({ name: '', text }, { onSkipped }));
      const rest = readPastStrayIndent ? skipped[0]?.place.offset : undefined;
      return rest ? [...roots, ...readableStart(`${' '.repeat(rest - 1)}\n${text.slice(rest)}`, false)] : roots;
    } catch (error) {
      if (!(error instanceof KustardError)) throw error;
      const lineStart = text.slice(0, error.place.offset).lastIndexOf('\n') + 1;
      const keyEnd = lineStart + (/^(?:- | )*[\w./][\w./-]*:(?=\s)/.exec(text.slice(lineStart))?.[0].length ?? 0);
      text = text.slice(0, keyEnd < text.length ? keyEnd : lineStart);
    }
  }
  return [];
}

/** An object, a JSON patch or a replacement, whose field names say what they hold. Helm values are none of these. */
function isConfiguration(root: Node): boolean {
  if (root.kind === 'list') return root.items.every((item) => nodeAt(item, 'op') ?? nodeAt(item, 'targets'));
  return textOf(nodeAt(root, 'kind')) !== '' && textOf(nodeAt(root, 'apiVersion')) !== '';
}

class Survey implements Visible {
  readonly spans = new Map<number, number>();
  readonly keys = new Map<number, string>();
  /** An alias puts one value in several places, and any of them can hide it. */
  readonly hidden = new Set<number>();

  constructor(
    private readonly text: string,
    private readonly start: number,
  ) {}

  visit(node: Node, path: readonly string[], showValues: boolean): void {
    if (node.kind === 'map') this.visitMap(node, path, showValues);
    else if (node.kind === 'list') for (const item of node.items) this.visit(item, path, showValues);
    else if (showValues) this.visitValue(node, path);
    else this.mark(node.offset, node.text, 0);
  }

  /** Entries of a list that a stray indent has run together are one value, and are judged one by one. */
  private visitValue({ text, style, offset }: Scalar, path: readonly string[]): void {
    const entries = style === 'plain' && OPEN_SECTIONS.has(path.join('.')) ? text.split(' - ') : [text];
    let at = offset;
    for (const entry of entries) {
      this.mark(at, entry, harmlessLength(entry, path));
      NEXT_ENTRY.lastIndex = at + entry.length;
      if (!NEXT_ENTRY.test(this.text)) return;
      at = NEXT_ENTRY.lastIndex;
    }
  }

  private visitMap(map: MapNode, path: readonly string[], showValues: boolean): void {
    const belowData = path.slice(0, map.flow ? undefined : -1).some((key) => DATA.test(key));
    const showKeys = !belowData && !path.some((key) => PRIVATE.test(key)) && (showValues || !map.flow);
    const isSecret = /secret/i.test(textOf(map.get('kind')));
    map.keys.forEach((key, index) => {
      const at = map.keyOffsets?.[index] ?? map.offset;
      this.keys.set(this.start + at, key);
      this.mark(at, key, showKeys && WORD.test(key) ? key.length : 0);
      this.visit(map.values[index] as Node, [...path, key], showValues && (!isSecret || IDENTITY.has(key)));
    });
  }

  private mark(at: number, value: string, length: number): void {
    if (value === '') return;
    const quote = /['"]/.test(this.text.charAt(at)) ? 1 : 0;
    const end = at + quote + length + (length === value.length ? quote : 0);
    const isShown = length > 0 && this.text.startsWith(value, at + quote) && !CRASH_WORD.test(value);
    if (isShown) this.spans.set(this.start + at, this.start + end);
    else this.hidden.add(this.start + at);
  }
}

function harmlessLength(text: string, path: readonly string[]): number {
  if (text.length > 500 || path.some((key) => PRIVATE.test(key) || DATA.test(key))) return 0;
  const field = path.at(-1) ?? '';
  const isOpen = OPEN_SECTIONS.has(path[0] ?? '') || OPEN_FIELDS.has(field) || field.startsWith('kustard/');
  return isOpen && !USER_AND_PASSWORD.test(text) ? (HARMLESS.exec(text)?.[0].length ?? 0) : 0;
}
