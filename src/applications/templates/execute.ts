import { Budget, STEP } from './budget.js';
import { show } from './format.js';
import { callFunction } from './functions/table.js';
import type { Block, Branch, Command, Operand, Pipeline, Statement, Template } from './syntax.js';
import { describe, fail, isEmpty, isNil, StringMap, sortedEntries, TemplateError, type Value } from './values.js';

/** Go's option `missingkey`. */
export type MissingKey = 'default' | 'invalid' | 'zero' | 'error';

export interface ExecuteOptions {
  readonly missingKey: MissingKey;
  readonly budget: Budget;
}

type Jump = 'break' | 'continue' | undefined;

export function executeTemplate(template: Template, data: Value, options: ExecuteOptions): string {
  const run = new Run(template, options);
  run.call(template.body, data);
  return run.output;
}

class Run {
  output = '';
  #variables: { readonly name: string; value: Value }[] = [];
  #depth = 0;

  constructor(
    private readonly template: Template,
    private readonly options: ExecuteOptions,
  ) {}

  call(body: Block, data: Value): void {
    const outer = this.#variables;
    this.#variables = [{ name: '$', value: data }];
    this.#block(body, data);
    this.#variables = outer;
  }

  #block(block: Block, dot: Value): Jump {
    Budget.checkDepth(++this.#depth);
    this.options.budget.spend(STEP);
    let jump: Jump;
    for (const statement of block) {
      try {
        jump = this.#statement(statement, dot);
      } catch (error) {
        throw error instanceof TemplateError ? error.at(statement.offset) : error;
      }
      if (jump) break;
    }
    this.#depth--;
    return jump;
  }

  #statement(statement: Statement, dot: Value): Jump {
    if (statement.type === 'text') this.#write(statement.text);
    else if (statement.type === 'action') {
      const value = this.#pipeline(statement.pipeline, dot);
      if (statement.pipeline.variables.length > 0) return;
      this.options.budget.weigh(value);
      this.#write(isNil(value) ? '<no value>' : show(value));
    } else if (statement.type === 'template') {
      const body =
        this.template.named.get(statement.name) ?? fail(`no template is named ${JSON.stringify(statement.name)}`);
      this.call(body, statement.pipeline && this.#pipeline(statement.pipeline, dot));
    } else return 'body' in statement ? this.#branch(statement, dot) : statement.type;
    return undefined;
  }

  #write(text: string): void {
    this.output += text;
    this.options.budget.fit(text.length, this.output.length);
  }

  #branch(branch: Branch, dot: Value): Jump {
    const outerVariables = this.#variables.length;
    const value = this.#pipeline(branch.pipeline, dot);
    const entered = branch.type === 'range' ? this.#range(branch, value) : !isEmpty(value);
    let jump: Jump;
    if (!entered) jump = this.#block(branch.otherwise, dot);
    else if (branch.type !== 'range') jump = this.#block(branch.body, branch.type === 'with' ? value : dot);
    this.#variables.length = outerVariables;
    return jump;
  }

  /** Whether there was anything to go through. */
  #range({ pipeline: { variables }, body }: Branch, value: Value): boolean {
    if (typeof value === 'bigint' && variables.length > 1) fail('a range over a number has one variable');
    const outerVariables = this.#variables.length;
    let entered = false;
    for (const [key, item] of entriesOf(value, this.options.budget)) {
      entered = true;
      variables.forEach((name, index) => {
        this.#variable(name).value = index === variables.length - 1 ? item : key;
      });
      const jump = this.#block(body, item);
      this.#variables.length = outerVariables;
      if (jump === 'break') break;
    }
    return entered;
  }

  #variable(name: string): { value: Value } {
    this.options.budget.spend(this.#variables.length);
    return (
      this.#variables.findLast((variable) => variable.name === name) ?? fail(`the variable ${name} is not declared`)
    );
  }

  #pipeline({ variables, declares, commands }: Pipeline, dot: Value): Value {
    Budget.checkDepth(++this.#depth);
    let piped: Value[] = [];
    // A nil that leaves a command is no longer told from a missing value.
    for (const command of commands) piped = [this.#command(command, dot, piped) ?? undefined];
    const [value] = piped;
    for (const name of variables) {
      if (declares) this.#variables.push({ name, value });
      else this.#variable(name).value = value;
    }
    this.#depth--;
    return value;
  }

  #command([first, ...operands]: Command, dot: Value, piped: readonly Value[]): Value {
    if (first.type === 'constant' && first.value === null) fail('nil is not a command');
    if (first.type !== 'function' || first.fields.length > 0) {
      return operands.length + piped.length > 0 ? fail('only a function takes arguments') : this.#operand(first, dot);
    }
    const args: Value[] = [];
    for (const operand of operands) {
      const value = this.#operand(operand, dot);
      // These two evaluate no more arguments than they need.
      if (first.name === (isEmpty(value) ? 'and' : 'or')) return value;
      args.push(value);
    }
    return callFunction(first.name, [...args, ...piped], this.options.budget);
  }

  #operand(operand: Operand, dot: Value): Value {
    this.options.budget.spend(STEP * (1 + operand.fields.length));
    return operand.fields.reduce((holder, key) => this.#field(holder, key), this.#start(operand, dot));
  }

  #start(operand: Operand, dot: Value): Value {
    if (operand.type === 'constant') return operand.value;
    if (operand.type === 'pipeline') return this.#pipeline(operand.pipeline, dot);
    if (operand.type === 'dot') return dot;
    return operand.type === 'variable'
      ? this.#variable(operand.name).value
      : callFunction(operand.name, [], this.options.budget);
  }

  #field(holder: Value, key: string): Value {
    const { missingKey } = this.options;
    if (holder === undefined && missingKey !== 'error') return undefined;
    if (isNil(holder)) fail(`.${key} is asked of a value that is not set`);
    if (!(holder instanceof Map)) throw new TemplateError(`.${key} is asked of ${describe(holder)}`, 'missing-key');
    if (holder.has(key)) return holder.get(key) ?? null;
    if (missingKey === 'error')
      throw new TemplateError(`the map has no entry for the key ${JSON.stringify(key)}`, 'missing-key');
    return missingKey !== 'zero' ? undefined : holder instanceof StringMap ? '' : null;
  }
}

function* entriesOf(value: Value, budget: Budget): Generator<[Value, Value]> {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield [BigInt(index), item];
  else if (typeof value === 'bigint') for (let index = 0n; index < value; index++) yield [index, index];
  else if (value instanceof Map) {
    budget.spend(STEP * value.size);
    yield* sortedEntries(value);
  } else if (!isNil(value)) fail(`range cannot go through ${describe(value)}`);
}
