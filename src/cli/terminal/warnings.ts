import { harmless } from '../../diagnostics/harmless.js';
import { showPlace } from '../../diagnostics/place.js';
import type { Warning } from '../../diagnostics/warning.js';
import { tell } from './output.js';

/** Warnings as a person reads them. */
export function tellWarnings(notices: readonly string[], warnings: readonly Warning[] = []): void {
  if (notices.length + warnings.length === 0) return;
  const ofBuild = warnings.map(({ place, message, hint }) => {
    const where = showPlace(place);
    return `${where && `${where}: `}warning: ${message}\n${hint ? `  ${hint}\n` : ''}`;
  });
  tell(harmless([...notices.map((notice) => `warning: ${notice}\n`), ...ofBuild].join('')));
}
