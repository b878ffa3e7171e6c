import type { Budget } from '../budget.js';
import { type Dict, describe, fail, StringMap, typeName, type Value } from '../values.js';

interface Types {
  string: string;
  int: number;
  bool: boolean;
  list: Value[];
  dict: Dict;
  any: Value;
}

type Parameter = keyof Types | `...${keyof Types}`;
type Arguments<P extends readonly Parameter[]> = {
  [At in keyof P]: P[At] extends `...${infer Type extends keyof Types}` ? Types[Type][] : Types[P[At] & keyof Types];
};

export interface TemplateFunction {
  /** It does not look inside lists and maps, so their size costs nothing. */
  readonly shallow?: boolean;
  call(args: readonly Value[], budget: Budget): Value;
}

export type Functions = Readonly<Record<string, TemplateFunction>>;

/** A function whose arguments are checked as Go checks them. `run` gets the variadic ones as a list, and then the budget. */
export function fn<const P extends readonly Parameter[]>(
  parameters: P,
  run: (...args: [...Arguments<P>, Budget]) => Value,
): TemplateFunction {
  const isVariadic = parameters.at(-1)?.startsWith('...') ?? false;
  const least = parameters.length - Number(isVariadic);
  return {
    call(args, budget) {
      if (args.length < least || (args.length > least && !isVariadic)) {
        fail(`it takes ${isVariadic ? 'at least ' : ''}${least} argument${least === 1 ? '' : 's'}, not ${args.length}`);
      }
      const checked = parameters.map((type, at) =>
        at < least ? checkType(args[at], type) : args.slice(at).map((arg) => checkType(arg, type.slice('...'.length))),
      );
      return (run as (...all: unknown[]) => Value)(...checked, budget);
    },
  };
}

export function shallow(plain: TemplateFunction): TemplateFunction {
  return { ...plain, shallow: true };
}

export function asType<Type extends keyof Types>(value: Value, type: Type): Types[Type] {
  return checkType(value, type) as Types[Type];
}

function checkType(value: Value, type: string): unknown {
  if (type === 'any') return value ?? null;
  if (type === 'int' && typeof value === 'bigint') return Number(value);
  if (type === 'dict' && value === undefined) return new Map();
  if (type === 'dict' && value instanceof StringMap)
    fail('it takes a dict, not labels, annotations or values. Use index');
  const fits =
    type === 'list' ? Array.isArray(value) : type === 'dict' ? value instanceof Map : typeName(value) === type;
  return fits ? value : fail(`it takes ${type === 'int' ? 'an' : 'a'} ${type}, not ${describe(value)}`);
}
