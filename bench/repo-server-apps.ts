/** The apps that a repo-server renders, each with the way of running that the manual recommends for it. */
import { randomBytes } from 'node:crypto';
import { below } from '../test/support/apps.js';
import { services, type Tree } from './trees.js';

type Files = Record<string, string | Uint8Array>;

export interface App {
  readonly label: string;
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

const forSidecar = (label: string, folder: string): App => ({
  label,
  path: `${folder}/overlay`,
  recommended: 'serve, tuned',
});
const atTheTop = { path: 'overlay', recommended: 'in place' } as const;

export const REPOSITORIES: readonly { readonly files: () => Files; readonly apps: readonly App[] }[] = [
  { files: () => below('shop', services(20)), apps: [forSidecar('20 objects', 'shop')] },
  { files: () => below('shop', services(1000)), apps: [forSidecar('1,000 objects', 'shop')] },
  {
    files: () => ({ ...below('shop', services(20)), ...ballast() }),
    apps: [forSidecar('20 objects in 50 MB', 'shop')],
  },
  {
    files: () => ({
      ...below('teams', services(5000)),
      ...below('shop', services(20)),
      ...below('plain', withoutMergePatch(services(20))),
      ...services(20),
    }),
    apps: [
      forSidecar('20 objects among 5,000 files', 'shop'),
      forSidecar('There, with no merge patch', 'plain'),
      { label: 'There, with bases at the top', ...atTheTop },
      { label: 'The last, with `images` set', options: { images: ['registry.example/app:3.0'] }, ...atTheTop },
    ],
  },
];
