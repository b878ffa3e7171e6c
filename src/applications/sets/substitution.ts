import { asText, itemsAt, switchAt } from '../../argocd/source/values.js';
import { remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { countUpTo, lineStarts, type Place } from '../../diagnostics/place.js';
import { isText } from '../../yaml/json.js';
import { isNull, type MapNode, type Node, type Scalar, stringNode } from '../../yaml/tree.js';
import { OutOfReach } from '../application.js';
import { Budget, STEP } from '../templates/budget.js';
import { executeTemplate, type MissingKey } from '../templates/execute.js';
import { parseTemplate } from '../templates/parse.js';
import type { Template } from '../templates/syntax.js';
import { type Dict, TemplateError } from '../templates/values.js';

/** What a generator gives for one Application. Without `goTemplate` the keys are flat, such as `path.basename`. */
export type Parameters = Dict;

/** Puts parameters into the strings of one ApplicationSet, in the style that it has chosen. */
export class Substitution {
  readonly goTemplate: boolean;
  readonly #missingKey: MissingKey = 'default';
  readonly #budget = new Budget();
  readonly #parsed = new Map<string, Template>();

  constructor(spec: MapNode | undefined) {
    this.goTemplate = switchAt(spec, 'goTemplate');
    for (const option of this.goTemplate ? itemsAt(spec, 'goTemplateOptions') : []) {
      const [, choice] = /^missingkey=(default|invalid|zero|error)$/.exec(asText(option, 'an option').text) ?? [];
      if (!choice) throw new KustardError('the only options are missingkey=error, zero, invalid and default', option);
      this.#missingKey = choice as MissingKey;
    }
  }

  text(template: Scalar, parameters: Parameters): string {
    return this.#placed(template, () => this.#fill(template.text, parameters, this.#missingKey));
  }

  /** A text that asks for a missing parameter stays as it is, for a later generator to fill. */
  textIfKnown(template: Scalar, parameters: Parameters): string {
    return this.#placed(template, () => {
      try {
        return this.#fill(template.text, parameters, 'error');
      } catch (error) {
        if (error instanceof TemplateError && error.kind === 'missing-key') return template.text;
        throw error;
      }
    });
  }

  /** Every string and key below a node. Null fields leave. */
  tree<T extends Node>(node: T, parameters: Parameters): T {
    this.spend(1, node);
    if (node.kind === 'list') return node.map((item) => this.tree(item, parameters)) as T;
    if (node.kind === 'scalar') {
      const text = isText(node) ? this.text(node, parameters) : node.text;
      return (text === node.text ? node : node.with({ text, type: 'string' })) as T;
    }
    const entries = new Map<string, Node>();
    for (const [key, value] of node.entries()) {
      const name = key.includes('{{') ? this.text(stringNode(key, node.placeOf(key)), parameters) : key;
      if (!isNull(value)) entries.set(name, this.tree(value, parameters));
    }
    const keys = [...entries.keys()];
    const isSame = keys.length === node.keys.length && keys.every((key, at) => key === node.keys[at]);
    return node.withEntries(isSame ? node.keys : keys, [...entries.values()]) as T;
  }

  /** Counts the generators' work against the same bound as that of the templates. */
  spend(work: number | Parameters, place: Place): void {
    this.#placed(place, () => (typeof work === 'number' ? this.#budget.spend(STEP * work) : this.#budget.weigh(work)));
  }

  #fill(text: string, parameters: Parameters, missingKey: MissingKey): string {
    if (!text.includes('{{')) return text;
    if (!this.goTemplate) return this.#lookUp(text, parameters);
    const template = remembered(this.#parsed, text, () => {
      this.#budget.fit(STEP * text.length, text.length);
      return parseTemplate(text);
    });
    return executeTemplate(template, parameters, { missingKey, budget: this.#budget });
  }

  /** `{{name}}`. A name that is unknown, or whose value is no string, stays as written. */
  #lookUp(text: string, parameters: Parameters): string {
    let [result, from] = ['', 0];
    for (let start = text.indexOf('{{'); start >= 0; start = text.indexOf('{{', from)) {
      const end = text.indexOf('}}', start + 2);
      if (end < 0 && from > 0) throw new TemplateError('this {{ is not closed with }}').at(start);
      if (end < 0) break;
      const value = parameters.get(text.slice(start + 2, end).trim());
      const piece = text.slice(from, start) + (typeof value === 'string' ? value : text.slice(start, end + 2));
      this.#budget.fit(STEP + piece.length, result.length + piece.length);
      [result, from] = [result + piece, end + 2];
    }
    return result + text.slice(from);
  }

  #placed<T>(place: Place | Scalar, work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof TemplateError)) throw error;
      const Refusal = error.kind === 'unsupported' ? OutOfReach : KustardError;
      throw new Refusal(`in a template, ${error.message}`, 'text' in place ? placeIn(place, error.offset ?? 0) : place);
    }
  }
}

/** Only in a `|` block are the lines of a value those of its file. */
function placeIn(scalar: Scalar, offset: number): Place {
  const { source, style, text } = scalar;
  if (!source || style !== 'literal') return scalar;
  const starts = lineStarts(source);
  const line = countUpTo(starts, scalar.offset) + text.slice(0, offset).split('\n').length - 1;
  return { source, offset: starts[line] ?? scalar.offset };
}
