/** Splits a path at a separator. A backslash before the separator keeps it, and a leading one means nothing. */
export function splitPath(path: string, separator: '/' | '.'): string[] {
  const parts: string[] = [];
  let open = '';
  const pieces = (path.startsWith(separator) ? path.slice(1) : path).split(separator);
  for (const [index, piece] of pieces.entries()) {
    const escaped = piece.endsWith('\\') && index < pieces.length - 1;
    open += escaped ? piece.slice(0, -1) + separator : piece;
    if (escaped) continue;
    parts.push(open);
    open = '';
  }
  return parts;
}

/**
 * Splits a dotted path such as `spec.containers.[name=web].env.0` or `metadata.annotations.[a.b/c]`.
 * Brackets hold dots together. They stay around a list filter and leave a key.
 */
export function splitFieldPath(path: string): string[] {
  const pieces = splitPath(path, '.');
  const parts: string[] = [];
  for (let start = 0; start < pieces.length; ) {
    let end = start;
    if (pieces[start]?.startsWith('[')) while (end < pieces.length - 1 && !pieces[end]?.endsWith(']')) end++;
    const part = pieces.slice(start, end + 1).join('.');
    parts.push(part.startsWith('[') && !part.includes('=') ? part.slice(1, part.endsWith(']') ? -1 : undefined) : part);
    start = end + 1;
  }
  return parts;
}

/** The two sides of a list filter: `[name=web]` for maps, `[=text]` for scalars. */
export function listFilter(part: string): { key: string; value: string } | undefined {
  const equals = part.startsWith('[') && part.endsWith(']') ? part.indexOf('=') : -1;
  return equals < 0 ? undefined : { key: part.slice(1, equals), value: part.slice(equals + 1, -1) };
}

export function listIndex(part: string): number | undefined {
  return /^\+?\d+$/.test(part) ? Number(part) : undefined;
}
