/** The apps that a repo-server renders, each with the way of running that the manual recommends for it. */
import { randomBytes } from 'node:crypto';
import { below } from '../test/support/apps.js';
import { services, type Tree } from './trees.js';

type Files = Record<string, string | Uint8Array>;

export interface App {
  readonly label: string;
  readonly files: () => Files;
  readonly path: string;
  /** Of `spec.source.kustomize`. The plugin gets them as parameters. */
  readonly options?: Record<string, string | string[]>;
  readonly recommended: 'serve, tuned' | 'in place';
}

/** Every app is a folder `overlay` with its bases in `../services`. */
export const GENERATE_PATHS = '.;../services';

/** With git's own copy of them, 25 MB of files that do not compress make a checkout of 50 MB. */
function ballast(): Files {
  return Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`assets/${index}.bin`, randomBytes(50_000)]));
}

/** kustomize loads its schema only for a merge patch, and that takes most of a small build's time. */
function withoutMergePatch(tree: Tree): Tree {
  const path = 'overlay/kustomization.yaml';
  return { ...tree, [path]: (tree[path] as string).replace(/^patches:.*/ms, '') };
}

const inFolder = (tree: Tree): Files => below('apps/shop', tree);
const otherTeams = (): Files => below('teams', services(5000));
const sidecar = { path: 'apps/shop/overlay', recommended: 'serve, tuned' } as const;
const inPlace = { path: 'overlay', recommended: 'in place' } as const;

export const APPS: readonly App[] = [
  { label: '20 objects', files: () => inFolder(services(20)), ...sidecar },
  { label: '1,000 objects', files: () => inFolder(services(1000)), ...sidecar },
  { label: '20 objects in 50 MB', files: () => ({ ...inFolder(services(20)), ...ballast() }), ...sidecar },
  { label: '20 objects among 5,000 files', files: () => ({ ...inFolder(services(20)), ...otherTeams() }), ...sidecar },
  {
    label: 'The same, with no merge patch',
    files: () => ({ ...inFolder(withoutMergePatch(services(20))), ...otherTeams() }),
    ...sidecar,
  },
  { label: 'The same, with bases at the top', files: () => ({ ...services(20), ...otherTeams() }), ...inPlace },
  {
    label: 'The same, with an image option',
    files: () => ({ ...services(20), ...otherTeams() }),
    options: { images: ['registry.example/app:3.0'] },
    ...inPlace,
  },
];
