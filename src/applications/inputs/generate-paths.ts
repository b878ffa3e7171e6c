/** The annotation with which Argo CD spares an Application the commits that cannot change it. */
import { posix } from 'node:path';
import { NOWHERE } from '../../diagnostics/place.js';
import { tidyPath } from '../../engine/interfaces/paths.js';
import { isWithin } from '../../engine/load/folder.js';
import { pathGlob } from '../patterns.js';
import type { Inputs } from './inputs.js';

export const GENERATE_PATHS = 'argocd.argoproj.io/manifest-generate-paths';

/** What one source of an Application read, from the root of its own repository. */
export interface SourceInputs {
  /** The source's folder. */
  readonly path: string;
  readonly inputs: Inputs;
}

/** The files that the sources read, and the symlinks by which they were named. */
export function inputFiles(sources: readonly SourceInputs[]): string[] {
  return [...new Set(sources.flatMap(({ inputs }) => filesOf(inputs)))].sort();
}

function filesOf(inputs: Inputs): string[] {
  const read = new Set(inputs.files());
  const links = [...inputs.lookups].filter(([, found]) => found.kind === 'file' && read.has(found.path));
  return [...read, ...links.map(([path]) => path)];
}

/** The paths in which a change can matter. A folder stands for its files if the build was sent there, as to a base. */
function watched({ inputs }: SourceInputs): string[] {
  if (inputs.ranProgram) return ['.'];
  const asked = [...inputs.lookups].filter(([, { kind }]) => kind !== 'outside');
  const holders = new Set(asked.map(([path]) => posix.dirname(path)));
  const holdsFiles = new Set(asked.filter(([, { kind }]) => kind === 'file').map(([path]) => posix.dirname(path)));
  const paths = asked.flatMap(([path, found]) => {
    if (found.kind !== 'folder') return path;
    // One that was only passed through, on the way to a deeper one, is no input.
    const own = holdsFiles.has(found.path) || !holders.has(found.path) ? [found.path] : [];
    return found.path === path ? own : [...own, path];
  });
  return [...paths, ...inputs.files(), ...inputs.listings.keys()];
}

function outermost(paths: readonly string[]): string[] {
  const all = new Set(paths);
  const isInner = (path: string): boolean =>
    path !== '.' && (all.has(posix.dirname(path)) || isInner(posix.dirname(path)));
  return [...all].filter((path) => !isInner(path)).sort();
}

/** The shortest annotation that covers every input, and no folder that the build does not use. */
export function manifestGeneratePaths(sources: readonly SourceInputs[]): string {
  const [first, ...others] = sources;
  const entries = outermost(sources.flatMap(watched)).map((path) => {
    const absolute = posix.join('/', path);
    // A relative entry is read once for each source.
    if (!first || others.length > 0) return absolute;
    const relative = posix.relative(posix.join('/', first.path), absolute) || '.';
    return relative.length <= absolute.length ? relative : absolute;
  });
  return entries.sort((a, b) => Number(b === '.') - Number(a === '.')).join(';');
}

/** The files that the sources read, and whose changes Argo CD would not notice under this annotation. */
export function uncoveredInputs(annotation: string, sources: readonly SourceInputs[]): string[] {
  const entries = annotation.split(';').flatMap((entry) => entry.trim() || []);
  if (entries.length === 0) return [];
  const missed = sources.flatMap(({ path, inputs }) => {
    const tests = entries.map((entry) => {
      const covered = tidyPath(entry.startsWith('/') ? `.${entry}` : `${path}/${entry}`);
      const matches = pathGlob(covered, NOWHERE);
      return (file: string) => isWithin(file, covered) || matches(file);
    });
    return inputs.files().filter((file) => !tests.some((covers) => covers(file)));
  });
  return [...new Set(missed)].sort();
}
