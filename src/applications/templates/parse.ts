import { Budget } from './budget.js';
import { unquote } from './literals.js';
import { PipelineParser } from './parse-pipeline.js';
import type { Block, Branch, Statement, Template } from './syntax.js';
import { type Token, tokensOf } from './tokens.js';
import { fail, TemplateError } from './values.js';

/** Reads a template in the language of Go's text/template. */
export function parseTemplate(text: string): Template {
  return new TemplateParser(tokensOf(text)).template();
}

class TemplateParser extends PipelineParser {
  readonly #named = new Map<string, Block>();
  #loops = 0;

  template(): Template {
    const body = this.#block();
    const stray = this.tokens[this.at];
    if (stray) throw new TemplateError(`this {{${stray.text}}} belongs to no block`).at(stray.offset);
    return { body, named: this.#named };
  }

  /** It stops before the word `end` or `else`. */
  #block(): Block {
    const statements: Statement[] = [];
    for (let token = this.tokens[this.at]; token; token = this.tokens[this.at]) {
      const { type, text, offset } = token;
      this.at++;
      if (type === 'text') statements.push({ type, text, offset });
      else if (['end', 'else'].includes((this.tokens[this.at] as Token).text)) break;
      else {
        try {
          statements.push(...this.#action(offset));
        } catch (error) {
          throw error instanceof TemplateError ? error.at(offset) : error;
        }
      }
    }
    return statements;
  }

  #action(offset: number): Statement[] {
    const keyword = this.take('if', 'with', 'range', 'break', 'continue', 'define', 'block', 'template');
    switch (keyword) {
      case undefined:
        return [{ type: 'action', pipeline: this.pipeline('}}'), offset }];
      case 'if':
      case 'with':
      case 'range':
        return [{ ...this.#branch(keyword), offset }];
      case 'break':
      case 'continue':
        if (this.#loops === 0) fail(`{{${keyword}}} is outside a range`);
        this.expect('}}');
        return [{ type: keyword, offset }];
      default: {
        const token = this.tokens[this.at++] as Token;
        const name = token.type === 'string' ? unquote(token.text) : fail(`${keyword} needs a name in quotes`);
        const pipeline = keyword !== 'block' && this.take('}}') ? undefined : this.pipeline('}}');
        if (keyword === 'define' && (pipeline || this.depth > 0)) fail('define takes only a name, outside all blocks');
        if (keyword !== 'template') this.#define(name);
        return keyword === 'define' ? [] : [{ type: 'template', name, pipeline, offset }];
      }
    }
  }

  #branch(type: Branch['type']): Branch {
    Budget.checkDepth(++this.depth);
    const outerVariables = this.declared.length;
    const pipeline = this.pipeline('}}', type === 'range' ? 2 : 1);
    if (type === 'range') this.#loops++;
    const body = this.#block();
    if (type === 'range') this.#loops--;
    let otherwise: Block = [];
    const offset = this.tokens[this.at]?.offset ?? 0;
    if (!this.take('else')) this.#end(type);
    else if (type !== 'range' && this.take(type)) otherwise = [{ ...this.#branch(type), offset }];
    else {
      this.expect('}}');
      otherwise = this.#block();
      this.#end(type);
    }
    this.declared.length = outerVariables;
    this.depth--;
    return { type, pipeline, body, otherwise };
  }

  /** A named template sees none of its surroundings. */
  #define(name: string): void {
    Budget.checkDepth(++this.depth);
    const [declared, loops] = [this.declared, this.#loops];
    [this.declared, this.#loops] = [['$'], 0];
    const body = this.#block();
    this.#end('template');
    [this.declared, this.#loops] = [declared, loops];
    this.depth--;
    const hasContent = (block: Block = []): boolean => block.some((one) => one.type !== 'text' || one.text.trim());
    if (!hasContent(this.#named.get(name))) this.#named.set(name, body);
    else if (hasContent(body)) fail(`the template ${JSON.stringify(name)} is defined twice`);
  }

  #end(what: string): void {
    if (!this.take('end')) fail(`this ${what} has no {{end}}`);
    this.expect('}}');
  }
}
