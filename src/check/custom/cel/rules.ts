/** Runs a schema's `x-kubernetes-validations`. */
import { type Context, createContext, Script } from 'node:vm';
import { remembered } from '../../../collections/groups.js';
import type { Node } from '../../../yaml/tree.js';
import { type Field, quoted } from '../../values/field.js';
import type { Schema, ValidationRule } from '../schema.js';
import { convert, expressionOf } from './library.js';
import { celValue } from './values.js';

/** A server prices each rule beforehand. The library cannot, so the rules of one object get this long. */
const MOST_MILLISECONDS = 2000;
/** Only a rule with a loop can take longer than its input is large. */
const LOOPS = /\b(?:all|exists|exists_one|map|filter|bind|replace)\s*\(/;

const tooSlow = new WeakSet<ValidationRule>();
/** The rules of one value share them. */
const variablesOf = new WeakMap<Field, object>();
const call = new Script('work()');
let context: Context | undefined;

/** Whether the work ended in time. Only a script's timeout can interrupt a loop. */
function endsInTime(work: () => void): boolean {
  context ??= createContext({});
  try {
    call.runInContext(Object.assign(context, { work }), { timeout: MOST_MILLISECONDS });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    throw error;
  }
}

function skip(field: Field, { rule }: ValidationRule): void {
  const what = `the rule ${quoted(rule)} of ${field.root.get('kind').text}`;
  field.subject.notChecked.push({ what, reason: 'it cannot be evaluated' });
}

function messageOf(field: Field, rule: ValidationRule, variables: object): string {
  const written = rule.message || rule.rule;
  if (!rule.messageExpression || field.holdsSecret) return written;
  try {
    return String(expressionOf(rule.messageExpression, rule)(variables)) || written;
  } catch {
    return written;
  }
}

function checkRule(field: Field, schema: Schema, rule: ValidationRule, isSound: boolean): void {
  try {
    const variables = remembered(variablesOf, field, () => ({
      self: celValue(field.node as Node, schema),
      oldSelf: convert('optional.none()'),
    }));
    if (expressionOf(rule.rule, rule)(variables) !== false) return;
    const keys = Array.from(
      (rule.fieldPath ?? '').matchAll(/\.([^.[]+)|\['([^']*)'\]/g),
      ([, bare, key]) => bare ?? key ?? '',
    );
    field.get(...keys).report('cel', `breaks a rule: ${messageOf(field, rule, variables).trim().replace(/\s+/g, ' ')}`);
  } catch (error) {
    // A server refuses an object that lacks a field which a rule reads. Other faults may be the cause of that.
    if ((error as { code?: string }).code !== 'no_such_key') skip(field, rule);
    else if (isSound) field.report('cel', `lacks a field that a rule reads: ${quoted(rule.rule)}`, rule.message);
  }
}

/** As when an object is created: rules that compare with the stored object do not apply. */
export function checkRules(ruled: readonly (readonly [Field, Schema])[]): void {
  const findings = ruled[0]?.[0].subject.findings;
  if (!findings || findings.some(({ rule }) => rule === 'type')) return;
  const isSound = findings.length === 0;
  const waiting = ruled.flatMap(([field, schema]) =>
    (schema['x-kubernetes-validations'] ?? [])
      .filter((rule) => rule?.rule && (rule.optionalOldSelf || !/\boldSelf\b/.test(rule.rule)))
      .map((rule) => ({ field, schema, rule })),
  );
  let done = 0;
  const work = (): void => {
    for (const { field, schema, rule } of waiting) {
      if (tooSlow.has(rule)) skip(field, rule);
      else checkRule(field, schema, rule, isSound);
      done++;
    }
  };
  if (!waiting.some(({ rule }) => LOOPS.test(`${rule.rule} ${rule.messageExpression}`))) work();
  else {
    // The library is loaded first, because an interrupted load would leave it broken.
    convert('optional.none()');
    if (endsInTime(work)) return;
    for (const { field, rule } of waiting.slice(done)) skip(field, rule);
    for (const { rule } of waiting.slice(done, done + 1)) tooSlow.add(rule);
  }
}
