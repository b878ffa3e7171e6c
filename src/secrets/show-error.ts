import type { KustardError } from '../diagnostics/error.js';
import { showPlace } from '../diagnostics/place.js';
import { codeFrame } from './frame/code-frame.js';
import { withInvisibleNamed } from './frame/invisible.js';

/** An error as a person reads it, in a terminal or in Argo CD: place and cause, the lines around it, the way there. */
export function showError(error: KustardError): string {
  const chain = error.chain.filter((place) => place.source).map((place) => `included from ${showPlace(place)}`);
  const parts = [
    paragraph(error.message),
    codeFrame(error.place),
    ...chain.map(paragraph),
    paragraph(error.hint ?? ''),
  ];
  return parts.filter(Boolean).join('\n');
}

/** Further lines, such as the output of helm, are marked so that they cannot pass for kustard's own. */
function paragraph(text: string): string {
  return text
    .replace(/[ \r\n]+$/, '')
    .split(/\r?\n/)
    .map(withInvisibleNamed)
    .join('\n  | ');
}
