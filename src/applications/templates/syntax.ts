import type { Value } from './values.js';

/** `fields` are the keys that follow it, as in `$site.region.name`. */
export type Operand = { readonly fields: readonly string[] } & (
  | { readonly type: 'constant'; readonly value: Value }
  | { readonly type: 'dot' }
  | { readonly type: 'variable' | 'function'; readonly name: string }
  | { readonly type: 'pipeline'; readonly pipeline: Pipeline }
);

/** A function with its arguments, or one value. */
export type Command = readonly [Operand, ...Operand[]];

export interface Pipeline {
  /** The variables that get its value. */
  readonly variables: readonly string[];
  /** With `:=`, not `=`. */
  readonly declares: boolean;
  readonly commands: readonly Command[];
}

export type Block = readonly Statement[];

export interface Branch {
  readonly type: 'if' | 'with' | 'range';
  readonly pipeline: Pipeline;
  readonly body: Block;
  readonly otherwise: Block;
}

export type Statement = { readonly offset: number } & (
  | { readonly type: 'text'; readonly text: string }
  | { readonly type: 'action'; readonly pipeline: Pipeline }
  | Branch
  | { readonly type: 'template'; readonly name: string; readonly pipeline: Pipeline | undefined }
  | { readonly type: 'break' | 'continue' }
);

export interface Template {
  readonly body: Block;
  /** Those of `define` and `block`. */
  readonly named: ReadonlyMap<string, Block>;
}
