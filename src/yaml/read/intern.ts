const MOST_KEYS = 20_000;
const LONGEST_KEY = 100;

const known = new Map<string, string>();

/** One copy of each key for all files. It saves memory, and equal keys then compare by address. */
export function intern(key: string): string {
  if (key.length > LONGEST_KEY) return key;
  let shared = known.get(key);
  if (shared === undefined) {
    if (known.size >= MOST_KEYS) known.clear();
    // A property name is the engine's own unique copy, which does not keep the file's text alive as a slice would.
    const holder: Record<string, true> = Object.create(null);
    holder[key] = true;
    shared = Object.keys(holder)[0] as string;
    known.set(shared, shared);
  }
  return shared;
}
