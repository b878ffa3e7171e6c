/** SHA-256 in hex. `node:crypto` loads on first use, because that takes a tenth of a small build's time. */
export function digest(text: string): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', text);
}
