import { remembered } from '../../collections/groups.js';

/**
 * Requests that wait for a worker, in one line for each project. A project that sends hundreds at once delays only
 * itself: the next worker goes to the project that has the fewest, and among equals to the one that has waited longest.
 */
export class FairQueue<Entry extends { readonly project: string }> {
  size = 0;
  private readonly lines = new Map<string, Entry[]>();

  add(entry: Entry): void {
    remembered(this.lines, entry.project, () => []).push(entry);
    this.size++;
  }

  delete(entry: Entry): void {
    const line = this.lines.get(entry.project) ?? [];
    if (!line.includes(entry)) return;
    line.splice(line.indexOf(entry), 1);
    this.size--;
    if (line.length === 0) this.lines.delete(entry.project);
  }

  take(workersOf: (project: string) => number): Entry | undefined {
    const [project, line] = [...this.lines].sort(([a], [b]) => workersOf(a) - workersOf(b))[0] ?? [];
    if (project === undefined || !line) return undefined;
    this.lines.delete(project);
    if (line.length > 1) this.lines.set(project, line);
    this.size--;
    return line.shift();
  }

  /** The entry that has to go when there is one too many: the last of the longest line, which may be the newcomer. */
  surplus(newcomer: Entry): Entry {
    const own = this.lines.get(newcomer.project) ?? [];
    return (
      [...this.lines.values()].reduce((longest, line) => (line.length > longest.length ? line : longest), own).at(-1) ??
      newcomer
    );
  }
}
