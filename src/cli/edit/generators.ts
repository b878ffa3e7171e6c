import { posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { NOWHERE } from '../../diagnostics/place.js';
import { listField, textField } from '../../edit/rules/fields.js';
import {
  addToGenerator,
  findGenerator,
  type GeneratorName,
  keyOf,
  removeGenerators,
  setInGenerator,
  showMissing,
} from '../../edit/rules/generators.js';
import { Folder } from '../../engine/load/folder.js';
import { decodeText } from '../../yaml/decode.js';
import { type MapNode, textOf } from '../../yaml/tree.js';
import { commaItems, type Edit, type EditCall } from './call.js';
import { existingPaths } from './paths.js';

type Field = GeneratorName['field'];

const BEHAVIORS = ['create', 'merge', 'replace'];

export function addGenerator(field: Field): Edit {
  return (kustomization, call) => {
    const { fromLiteral: literals = [], fromFile = [], fromEnvFile, behavior, disableNameSuffixHash } = call.flags;
    const files = fromFile.flatMap((list) => list.split(',')).flatMap((entry) => fileEntries(entry, call));
    if (!fromEnvFile === (literals.length + files.length === 0)) {
      throw new KustardError('give either --from-env-file, or --from-literal and --from-file');
    }
    if (behavior && !BEHAVIORS.includes(behavior))
      throw new KustardError('--behavior must be create, merge or replace');
    const wanted = { field, name: call.args[0] ?? '', namespace: call.flags.namespace };
    const type = field === 'secretGenerator' ? (call.flags.type ?? 'Opaque') : undefined;
    const envs = fromEnvFile ? [fromEnvFile] : [];
    const edited = addToGenerator(kustomization, wanted, {
      literals,
      files,
      envs,
      behavior,
      type,
      disableNameSuffixHash,
    });
    checkData(findGenerator(edited, wanted) as MapNode, call);
    return edited;
  };
}

function fileEntries(entry: string, call: EditCall): string[] {
  const equals = entry.indexOf('=');
  const paths = existingPaths([entry.slice(equals + 1)], call);
  const folder = paths.find((path) => new Folder(call.files, call.path, false).find(path).kind === 'folder');
  if (folder) throw new KustardError(`${folder} is a folder, but a file is needed`, NOWHERE, `Write '${folder}/*'.`);
  if (equals < 1) return paths;
  if (paths.length !== 1) throw new KustardError(`${entry} must name one file, and names ${paths.length}`);
  return [`${entry.slice(0, equals)}=${paths[0]}`];
}

/** As kustomize does, this refuses an entry that names a missing file, or gives a key twice. */
function checkData(entry: MapNode, { files, path }: EditCall): void {
  const texts = (name: string): string[] => listField(entry, name).map(textOf);
  const envKeys = texts('envs').flatMap((file) => {
    const found = new Folder(files, path, false).resolve(file, NOWHERE);
    return decodeText(files.read(found.path), file).match(/(?<=^[ \t]*)[\w.-]+(?==)/gm) ?? [];
  });
  const fileKeys = texts('files').map((file) => (file.includes('=') ? keyOf(file) : posix.basename(file)));
  const seen = new Set<string>();
  for (const key of [...envKeys, ...texts('literals').map(keyOf), ...fileKeys]) {
    if (!key) throw new KustardError('a literal must be written KEY=value');
    if (seen.has(key)) throw new KustardError(`${textField(entry, 'name')} would have the key ${key} twice`, entry);
    seen.add(key);
  }
}

export function setGenerator(field: Field): Edit {
  return (kustomization, { args, flags: { fromLiteral = [], namespace, newNamespace } }) => {
    if (fromLiteral.length === 0 && !newNamespace) throw new KustardError('give --from-literal or --new-namespace');
    return setInGenerator(kustomization, { field, name: args[0] ?? '', namespace }, fromLiteral, newNamespace);
  };
}

export function removeGenerator(field: Field): Edit {
  return (kustomization, call) => {
    const named = commaItems(call).map((name) => ({ field, name, namespace: call.flags.namespace }));
    return removeGenerators(kustomization, named, (wanted) => call.notice(showMissing(wanted)));
  };
}
