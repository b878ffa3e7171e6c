import { KustardError } from '../../diagnostics/error.js';
import { apiVersionOf } from '../../kubernetes/identity.js';
import { throughJson } from '../../quirks/retype.js';
import { LOCAL_CONFIG, pairValue } from '../../resource/metadata.js';
import type { Resource } from '../../resource/resource.js';
import { secretTexts } from '../../resource/secrecy.js';
import { variableName } from '../../settings/table.js';
import {
  isNull,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  nodeAt,
  type Scalar,
  stringNode,
  textOf,
} from '../../yaml/tree.js';
import { writeDocuments } from '../../yaml/write.js';
import type { Programs } from '../interfaces/host.js';
import { Fields, refuseUnknown } from '../kustomization/fields.js';
import { objectsIn } from '../load/objects.js';
import { OpenFile, readInline } from '../load/read-file.js';
import type { Scope } from '../scope/scope.js';
import { ClearFile, mayHoldClearText } from '../sops/clear-text.js';
import { annotated, marked, plainly, type Sent } from './wire.js';
import { splitWords } from './words.js';

const FUNCTION_ANNOTATIONS = ['config.kubernetes.io/function', 'config.k8s.io/function'];
const CONTAINER_ANNOTATION = 'config.kubernetes.io/container';

export interface Program {
  /** What messages call it. */
  readonly name: string;
  isInstalled(): Promise<boolean>;
  /** The objects that it prints, or nothing if it prints nothing at all. A generator is given no objects. */
  run(objects: readonly Sent[] | undefined): Promise<MapNode[] | undefined>;
}

/** The program that a configuration names. Kinds that cannot run here, or that the operator has not enabled, are refused. */
export function programOf(scope: Scope, config: Resource): Program {
  const spec = functionSpec(scope, config.doc);
  const doc = throughJson(config.doc, { compat: scope.settings.compat });
  return spec ? execFunction(scope, { id: config.id, doc }, spec) : execPlugin(scope, config, doc);
}

function functionSpec({ build }: Scope, doc: MapNode): Node | undefined {
  const written = FUNCTION_ANNOTATIONS.map((key) => nodeAt(doc, 'metadata', 'annotations', key)).find(textOf);
  if (written) return readInline(build, written as Scalar, 'configuration')[0] ?? mapNode([], written);
  const field = nodeAt(doc, 'metadata', 'configFn');
  if (field && !isNull(field)) return field;
  if (pairValue(doc, 'annotations', CONTAINER_ANNOTATION)) throw containerRefusal(doc);
  return undefined;
}

function containerRefusal(place: Node): KustardError {
  const hint =
    "A sidecar cannot start containers. Put the function's program in the image, and name it with exec.path.";
  return new KustardError('kustard does not run container functions', place, hint);
}

function programsOf(
  { build }: Scope,
  name: string,
  doc: MapNode,
  needs: readonly ('enable-alpha-plugins' | 'enable-exec')[],
): Programs {
  const missing = needs.filter((setting) => !build.operator[setting]);
  if (missing.length > 0) {
    const flags = missing.map((setting) => `--${setting}`).join(' and ');
    const hint = `Pass ${flags}, or have the operator set ${missing.map((it) => `${variableName(it)}=true`).join(' and ')}.`;
    throw new KustardError(`${name} is an external program, and those are not enabled`, doc, hint);
  }
  if (!build.request.host?.programs) throw new KustardError(`this build cannot run ${name}`, doc);
  return build.request.host.programs;
}

function execFunction(scope: Scope, config: Sent, spec: Node): Program {
  const fields = new Fields(spec, ['exec', 'container', 'starlark', 'deferFailure'], 'a function', refuseUnknown);
  if (textOf(nodeAt(fields.get('container'), 'image'))) throw containerRefusal(fields.node);
  if (fields.get('starlark')) {
    const hint = 'kustomize has dropped them too. Rewrite it as an exec function.';
    throw new KustardError('kustard does not run Starlark functions', fields.node, hint);
  }
  const exec = fields.child('exec', ['path', 'args', 'envs']);
  const command = exec.text('path');
  if (!command) throw new KustardError('the function has no exec.path', fields.node);
  const name = `the function ${command}`;
  const programs = programsOf(scope, name, config.doc, ['enable-alpha-plugins', 'enable-exec']);
  const args = exec.scalars('args').map(({ text }) => text);
  const pairs = exec.scalars('envs').map(({ text }) => /^([^=]+)=(.*)$/s.exec(text));
  const env = new Map(pairs.flatMap((pair) => (pair ? [[pair[1] as string, pair[2] as string]] : [])));
  const functionConfig = plainly(annotated(config.doc, LOCAL_CONFIG, 'true'));
  return {
    name,
    isInstalled: async () => programs.has?.({ command, folder: scope.folder }) ?? true,
    // kustomize gives a generator its own configuration as the only item.
    async run(objects = [{ id: config.id, doc: functionConfig }]) {
      const list = mapNode([
        ['apiVersion', stringNode('config.kubernetes.io/v1')],
        ['kind', stringNode('ResourceList')],
        ['items', listNode(objects.map(marked))],
        ['functionConfig', functionConfig],
      ]);
      const call = {
        command,
        args,
        env,
        folder: scope.folder,
        input: writeDocuments([list]),
        secrets: secretTexts([list]),
      };
      return printedObjects(scope, command, await programs.runFunction(call, config.doc), list);
    },
  };
}

function execPlugin(scope: Scope, { originalId }: Resource, doc: MapNode): Program {
  const { kind } = originalId;
  const name = `the plugin ${kind}`;
  const programs = programsOf(scope, name, doc, ['enable-alpha-plugins']);
  const fields = new Fields(doc, ['argsOneLiner', 'argsFromFile'], name, () => {});
  return {
    name,
    isInstalled: async () => programs.has?.({ apiVersion: apiVersionOf(originalId), kind }) ?? true,
    async run(objects = []) {
      const file = fields.text('argsFromFile') ? await scope.open(fields.scalar('argsFromFile')) : undefined;
      if (mayHoldClearText(scope.build, doc) || file instanceof ClearFile) {
        const hint = 'Such a plugin gets it in a file and in arguments. An exec function gets it through a pipe.';
        throw new KustardError(`the configuration of ${name} holds decrypted text`, doc, hint);
      }
      const lines = file?.source().text.split('\n') ?? [];
      const call = {
        apiVersion: apiVersionOf(originalId),
        kind,
        config: writeDocuments([plainly(doc)]),
        args: [
          ...splitWords(fields.scalar('argsOneLiner')),
          ...lines.map((line) => line.replace(/^ +/, '')).filter(Boolean),
        ],
        folder: scope.folder,
        input: writeDocuments(objects.map(marked)),
        secrets: secretTexts(objects.map(({ doc }) => doc)),
      };
      return printedObjects(scope, kind, await programs.runPlugin(call, doc), listNode(objects.map(({ doc }) => doc)));
    },
  };
}

function printedObjects(
  { build, settings }: Scope,
  program: string,
  output: Uint8Array,
  input: Node,
): MapNode[] | undefined {
  const name = `(output of ${program})`;
  const file = mayHoldClearText(build, input)
    ? new ClearFile(build, name, output)
    : new OpenFile(build, name, () => output);
  const documents = file.documents('objects');
  if (documents.length === 0) return undefined;
  // A ResourceList with no items may leave the field out.
  return objectsIn(documents, settings).filter((doc) => textOf(doc.get('kind')) !== 'ResourceList');
}
