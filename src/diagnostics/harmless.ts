/** Writes out the characters that could move a terminal's cursor, forge a line of a log or turn text around. */
export function harmless(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => {
    return `<U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}>`;
  });
}
