/** With `manifest-generate-paths`, Argo CD uploads only the deepest folder that holds the annotated paths. */
import { posix } from 'node:path';
import { KustardError } from '../diagnostics/error.js';
import { NOWHERE } from '../diagnostics/place.js';
import type { FileTree, Found } from '../engine/interfaces/files.js';
import { tidyPath } from '../engine/interfaces/paths.js';
import { KUSTOMIZATION_NAMES } from '../engine/kustomization/locate.js';
import type { PluginCall } from './call.js';

const ANNOTATION = 'argocd.argoproj.io/manifest-generate-paths';

/** The call, with files that know what was cut off from them, if anything was. */
export function withCutRecognized(call: PluginCall): PluginCall {
  const [whole, inUpload] = [call.env.get('ARGOCD_APP_SOURCE_PATH') ?? '', call.path].map((path) =>
    posix.resolve('/', path).replace(/^\/$/, ''),
  ) as [string, string];
  const top = whole.endsWith(inUpload) ? whole.slice(0, whole.length - inUpload.length) : '';
  return top ? { ...call, files: cutTree(call.files, top, inUpload ? top : '.') } : call;
}

/**
 * An upload of the folder `top`, given from the repository's root. To ask for what was cut off is an error, because
 * nobody can tell whether it exists. `covered` is how the annotation names what it covers now.
 */
function cutTree(upload: FileTree, top: string, covered: string): FileTree {
  const refuse = (subject: string, entry: string): never => {
    const reason = `${subject} is outside the upload, which Argo CD cut down to ${top.slice(1)}`;
    const hint = `Cover it in the Application's annotation, as in ${ANNOTATION}: "${covered};${entry}"`;
    throw new KustardError(reason, NOWHERE, hint);
  };
  const refusePath = (path: string): never => {
    const entry = KUSTOMIZATION_NAMES.includes(posix.basename(path)) ? posix.dirname(path) : path;
    return refuse(entry.slice(1) || "the repository's root", entry);
  };

  function find(path: string): Found {
    const fromRoot = tidyPath(`${top.slice(1)}/${path}`);
    if (posix.isAbsolute(path) || `${fromRoot}/`.startsWith('../')) return { kind: 'outside' };
    // A path may leave the upload and come back into it.
    const inUpload = posix.relative(top, `/${fromRoot}`) || '.';
    if (/^(?:\.\.\/)*\.\.$/.test(inUpload)) return { kind: 'folder', path: inUpload };
    if (inUpload.startsWith('../')) return refusePath(`/${fromRoot}`);
    const found = upload.find(inUpload);
    return found.kind === 'outside' ? refuse(`the target of the symlink ${fromRoot}`, '/path/of/the/target') : found;
  }

  return {
    find,
    read: (path) => upload.read(path),
    list: (path) => (`${path}/`.startsWith('../') ? refusePath(posix.resolve(top, path)) : upload.list(path)),
    show: (path) => tidyPath(`${top.slice(1)}/${path}`),
    onDisk: () => upload.onDisk(),
  };
}
