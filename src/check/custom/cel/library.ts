/** The CEL library, loaded on first use and set up as in Kubernetes. */
import { createRequire } from 'node:module';
import type { Environment } from '@marcbachmann/cel-js';
import { remembered } from '../../../collections/groups.js';
import { type Format, FUNCTIONS, NAMESPACES, RENAMED, TYPES } from './functions.js';

export type Expression = (variables: object) => unknown;

let environment: Environment | undefined;

function createEnvironment(): Environment {
  const cel = createRequire(import.meta.url)('@marcbachmann/cel-js') as typeof import('@marcbachmann/cel-js');
  const created = new cel.Environment({ enableOptionalTypes: true, homogeneousAggregateLiterals: false });
  created.registerVariable('self', 'dyn').registerVariable('oldSelf', 'dyn');
  for (const [name, type] of Object.entries(TYPES)) created.registerType(name, type);
  for (const [name, value] of Object.entries(NAMESPACES)) created.registerConstant(name, 'dyn', value);
  for (const [signature, handler] of Object.entries(FUNCTIONS)) created.registerFunction(signature, handler as never);
  return created.registerFunction('Format.validate(string): optional<dyn>', (({ form }: Format, text: string) =>
    form.test(text) ? cel.Optional.none() : cel.Optional.of([`must be ${form.expected}`])) as never);
}

function renameMethods(part: unknown): void {
  if (Array.isArray(part)) for (const item of part) renameMethods(item);
  else if (typeof part === 'object' && part !== null && 'op' in part && 'args' in part) {
    if (part.op === 'rcall' && Array.isArray(part.args)) part.args[0] = RENAMED.get(part.args[0]) ?? part.args[0];
    renameMethods(part.args);
  }
}

const expressions = new WeakMap<object, Map<string, Expression>>();

/** Parses a text once for as long as its `owner` lives. It throws if the text is no CEL. */
export function expressionOf(text: string, owner: object): Expression {
  return remembered(
    remembered(expressions, owner, () => new Map()),
    text,
    () => {
      environment ??= createEnvironment();
      const parsed = environment.parse(text);
      renameMethods(parsed.ast);
      return parsed as Expression;
    },
  );
}

/** The value of a constant expression of kustard's own, or of one that converts `self`. */
export function convert(expression: 'duration(self)' | 'optional.none()', self?: string): unknown {
  return expressionOf(expression, FUNCTIONS)({ self });
}
