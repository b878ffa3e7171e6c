/** What `helm dependency build` does for Argo CD, without writing into the chart. */
import { posix } from 'node:path';
import { KustardError } from '../../../diagnostics/error.js';
import type { FileTree, Found } from '../../../engine/interfaces/files.js';
import type { Helm, TreeFolder } from '../../../engine/interfaces/host.js';
import { Folder, isWithin } from '../../../engine/load/folder.js';
import type { Limits } from '../../../settings/table.js';
import { itemsOf, type Node, nodeAt, textOf } from '../../../yaml/tree.js';
import { OutOfReach } from '../../application.js';
import { readText, readYaml } from '../../read-yaml.js';

/** The chart, with each dependency that its `charts` folder lacks. */
export async function withDependencies(chart: TreeFolder, helm: Helm, limits: Limits): Promise<TreeFolder> {
  const { files, path } = chart;
  const listedIn = (...names: string[]): readonly Node[] =>
    names.flatMap((name) => {
      const file = files.find(posix.join(path, name));
      if (file.kind !== 'file') return [];
      return itemsOf(nodeAt(readYaml(readText(files, file.path, limits))[0], 'dependencies'));
    });
  const field = (entry: Node, key: string): string => textOf(nodeAt(entry, key));
  const home = files.find(posix.join(path, 'charts'));
  const vendored = home.kind === 'folder' ? files.list(home.path) : [];
  const isVendored = (name: string): boolean =>
    vendored.some((entry) => entry === name || (entry.startsWith(name) && /^-v?\d/.test(entry.slice(name.length))));
  const locked = listedIn('Chart.lock', 'requirements.lock');
  const wanted = locked.length > 0 ? locked : listedIn('Chart.yaml', 'requirements.yaml');

  const mounts = new Map<string, TreeFolder>();
  for (const entry of wanted) {
    const [name, repo, version] = [field(entry, 'name'), field(entry, 'repository'), field(entry, 'version')];
    if (!repo || isVendored(name)) continue;
    if (!repo.includes('://')) throw new OutOfReach(`only Argo CD knows the chart repository ${repo}`, entry);
    const found = repo.startsWith('file://')
      ? { files, path: new Folder(files, path, false).resolve(repo.slice('file://'.length), entry).path }
      : await helm.pull({ repo, name, version, devel: false, logins: undefined }, entry);
    mounts.set(`${name}-${version}`.replace(/[^\w.-]/g, '-'), found);
  }
  return mounts.size > 0 ? { files: mounted(chart, mounts), path } : chart;
}

/** The chart's tree, in which `charts` also holds these folders. */
function mounted({ files, path: top }: TreeFolder, mounts: ReadonlyMap<string, TreeFolder>): FileTree {
  const home = posix.join(top, 'charts');
  const resolve = (path: string): { readonly tree: FileTree; readonly found: Found; readonly isMounted: boolean } => {
    const [name = '', ...rest] = isWithin(path, home) ? path.slice(home.length + 1).split('/') : [];
    const mount = mounts.get(name);
    const tree = mount?.files ?? files;
    return { tree, found: tree.find(mount ? posix.join(mount.path, ...rest) : path), isMounted: mount !== undefined };
  };
  return {
    ...files,
    find(path) {
      if (path === home) return { kind: 'folder', path };
      const { found, isMounted } = resolve(path);
      return isMounted && 'path' in found ? { ...found, path } : found;
    },
    read(path) {
      const { tree, found } = resolve(path);
      if (found.kind !== 'file') throw new KustardError(`cannot read ${files.show(path)}`);
      return tree.read(found.path);
    },
    list(path) {
      const { tree, found } = resolve(path);
      const names = found.kind === 'folder' ? tree.list(found.path) : [];
      if (path === top) return [...new Set([...names, 'charts'])];
      return path === home ? [...names, ...mounts.keys()] : names;
    },
  };
}
