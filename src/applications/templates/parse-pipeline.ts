import { didYouMean } from '../../diagnostics/suggest.js';
import { Budget } from './budget.js';
import { FUNCTIONS } from './functions/table.js';
import { readNumber, unquote } from './literals.js';
import type { Command, Operand, Pipeline } from './syntax.js';
import type { Token } from './tokens.js';
import { fail, type Value } from './values.js';

const CONSTANTS = new Map<string, Value>([
  ['true', true],
  ['false', false],
  ['nil', null],
]);

/** Reads what stands inside an action. */
export class PipelineParser {
  protected at = 0;
  protected depth = 0;
  /** The variables in scope. */
  protected declared = ['$'];

  constructor(protected readonly tokens: readonly Token[]) {}

  /** The next token's text, if it is one of these words or signs. */
  protected take(...texts: string[]): string | undefined {
    const token = this.tokens[this.at];
    if (!token || token.type === 'text' || !texts.includes(token.text)) return undefined;
    this.at++;
    return token.text;
  }

  protected expect(text: string): void {
    if (!this.take(text)) fail(`${text} is expected in place of ${this.tokens[this.at]?.text}`);
  }

  protected pipeline(end: '}}' | ')', mostVariables = 1): Pipeline {
    Budget.checkDepth(++this.depth);
    const variables = this.#variables(mostVariables);
    const declares = variables.length > 0 && this.take(':=', '=') === ':=';
    if (!declares) for (const name of variables) this.#checkDeclared(name);
    const commands = [this.#command()];
    while (this.take('|') && this.tokens[this.at]?.text !== end) {
      const command = this.#command();
      if (command[0].type !== 'function') fail('only a function can follow |');
      commands.push(command);
    }
    this.expect(end);
    if (declares) this.declared.push(...variables);
    this.depth--;
    return { variables, declares, commands };
  }

  /** Those before `:=` or `=`. */
  #variables(most: number): string[] {
    const [first, second, third, fourth] = this.tokens.slice(this.at, this.at + 4);
    const assigns = (token: Token | undefined): boolean => token?.text === ':=' || token?.text === '=';
    const areTwo = most > 1 && second?.text === ',' && third?.type === 'variable' && assigns(fourth);
    if (first?.type !== 'variable' || !(areTwo || assigns(second))) return [];
    this.at += areTwo ? 3 : 1;
    return areTwo ? [first.text, third.text] : [first.text];
  }

  #checkDeclared(name: string): void {
    if (!this.declared.includes(name)) fail(`the variable ${name} is not declared`);
  }

  #command(): Command {
    const command: [Operand, ...Operand[]] = [this.#operand()];
    for (let next = this.tokens[this.at]; next && !['|', ')', '}}'].includes(next.text); next = this.tokens[this.at]) {
      if (next.joined) fail(`a space is expected before ${next.text}`);
      command.push(this.#operand());
    }
    return command;
  }

  #operand(): Operand {
    const { type, text } = this.tokens[this.at++] as Token;
    const constant = (value: Value): Operand => ({ type: 'constant', value, fields: [] });
    if (type === 'string') return constant(unquote(text));
    if (type === 'character') return constant(BigInt(unquote(text).codePointAt(0) ?? 0));
    if (type === 'number') return constant(readNumber(text));
    if (type === 'field') return { type: 'dot', fields: text === '.' ? [] : [text.slice(1), ...this.#fields()] };
    if (text === '(') return { type: 'pipeline', pipeline: this.pipeline(')'), fields: this.#fields() };
    if (type === 'variable') {
      this.#checkDeclared(text);
      return { type, name: text, fields: this.#fields() };
    }
    if (type !== 'word') fail(`a value is expected in place of ${text}`);
    if (CONSTANTS.has(text)) return constant(CONSTANTS.get(text));
    if (FUNCTIONS.has(text)) return { type: 'function', name: text, fields: this.#fields() };
    const standsAlone =
      this.tokens[this.at - 2]?.type === 'open' && ['close', 'field'].includes(this.tokens[this.at]?.type ?? '');
    const hint = standsAlone ? `With goTemplate, a parameter is written .${text}` : didYouMean(text, FUNCTIONS.keys());
    return fail(`there is no function ${text}${hint ? `. ${hint}` : ''}`);
  }

  #fields(): string[] {
    const fields: string[] = [];
    for (
      let next = this.tokens[this.at];
      next?.type === 'field' && next.joined && next.text !== '.';
      next = this.tokens[++this.at]
    ) {
      fields.push(next.text.slice(1));
    }
    return fields;
  }
}
