import { harmless } from '../../diagnostics/harmless.js';

/** What text from a web page, a chat or a word processor brings along. */
const NAMES: Readonly<Record<string, string>> = {
  '\u00a0': 'no-break space',
  '\u00ad': 'soft hyphen',
  '\u200b': 'zero-width space',
  '\u200c': 'zero-width non-joiner',
  '\u200d': 'zero-width joiner',
  '\u200e': 'left-to-right mark',
  '\u200f': 'right-to-left mark',
  '\u202f': 'narrow no-break space',
  '\u2060': 'word joiner',
  '\u3000': 'ideographic space',
  '\ufeff': 'byte order mark',
};

/** Writes out each character that cannot be seen, or that passes for a space. */
export function withInvisibleNamed(text: string): string {
  const named = text.replace(/(?! )[\p{Zs}\p{Cf}]/gu, (character) => {
    const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
    return `<U+${code} ${NAMES[character] ?? (/\s/.test(character) ? 'special space' : 'invisible character')}>`;
  });
  return harmless(named);
}
