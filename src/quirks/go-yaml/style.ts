import type { ScalarStyle } from '../../yaml/tree.js';

/** go-yaml escapes everything beyond the basic plane too. */
const SPECIAL = /[^\t\n -~\u00a0-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const SPACE_BEFORE_BREAK = / [\n\u2028\u2029]/;
const SPACE_AFTER_BREAK = /[\n\u2028\u2029] /;
const NOT_PLAIN = /^(?:[ ,[\]{}#&*!|>'"%@`]|[-?:](?![^ ])|---|\.\.\.)|:(?![^ ])| (?:#|$)|[\n\u2028\u2029]/;
const NOT_PLAIN_IN_FLOW = /[,[\]{}?:]|^$/;

/** The style in which go-yaml v3, kustomize's printer, writes a scalar that asks for `wanted`. */
export function goStyle(text: string, wanted: ScalarStyle, inFlow: boolean): ScalarStyle {
  if (wanted === 'double' || SPECIAL.test(text) || SPACE_BEFORE_BREAK.test(text)) return 'double';
  const style = wanted === 'plain' && text.includes('\n') ? 'literal' : wanted;
  if (style === 'literal' || style === 'folded') return inFlow || text === '' || text.endsWith(' ') ? 'double' : style;
  if (text.includes('\t') || SPACE_AFTER_BREAK.test(text)) return 'double';
  return style === 'plain' && !NOT_PLAIN.test(text) && !(inFlow && NOT_PLAIN_IN_FLOW.test(text)) ? 'plain' : 'single';
}
