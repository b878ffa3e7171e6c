import { basename, join, resolve } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import type { TreeFolder } from '../../engine/interfaces/host.js';
import type { BuiltObject } from '../../engine/interfaces/request.js';
import { secretTexts, withSecretsMarked } from '../../resource/secrecy.js';
import { programError } from '../../secrets/program-errors.js';
import type { OperatorSettings } from '../../settings/table.js';
import { findOnPath } from '../../sources/programs/find.js';
import { type Outcome, runProgram } from '../../sources/programs/run.js';
import { operatorEnvironment } from '../../sources/session/environment.js';
import type { HostOptions } from '../../sources/session/options.js';
import { Session } from '../../sources/session/session.js';
import { readDocuments } from '../../yaml/read.js';
import type { MapNode } from '../../yaml/tree.js';
import { failed, type Side } from '../compare/side.js';
import { TimeLimit } from '../compare/time-limit.js';
import { objectName } from '../fields/objects.js';

/** The user's own kustomize, which `diff --kustomize` takes as the other side. */
export interface Kustomize {
  /** With its version. */
  readonly name: string;
  readonly file: string;
  /** All but the folder. */
  readonly args: readonly string[];
  readonly cwd: string;
}

/** Asks the program for its version, and for the way in which that version spells the build options. */
export async function findKustomize(program: string, cwd: string, options: HostOptions): Promise<Kustomize> {
  const file = program.includes('/') ? resolve(cwd, program) : findOnPath(program, options.processEnv.PATH);
  if (!file)
    throw new KustardError(`${program} is not on PATH`, undefined, "--kustomize takes a program's name or path.");
  const isKubectl = basename(file) === 'kubectl';
  const command = isKubectl ? 'kustomize' : 'build';
  const ask = async (...args: string[]): Promise<string> => (await run({ file, args, cwd }, options)).stdout.toString();
  const [said, help] = await Promise.all([
    isKubectl ? ask('version', '--client') : ask('version'),
    ask(command, '--help'),
  ]);
  const version = (/Kustomize Version: (\S+)/.exec(said) ?? /(v?\d+\.\d+\.\d+)/.exec(said))?.[1];
  const args = [command, ...buildFlags(options.operator, help)];
  return { name: `kustomize ${version ?? `(${program})`}`, file, args, cwd };
}

/** Only options that are set are passed, so that a version without them still runs. Version 3 has underscores. */
function buildFlags(operator: OperatorSettings, help: string): string[] {
  const isOld = help.includes('--load_restrictor');
  const { 'helm-command': helm, 'helm-kube-version': version, 'helm-api-versions': apis } = operator;
  const ofHelm = [
    '--enable-helm',
    helm !== 'helm' && `--helm-command=${helm}`,
    version && `--helm-kube-version=${version}`,
    ...apis.map((api) => `--helm-api-versions=${api}`),
  ];
  const predatesHelm = help.includes('restrictor') && !help.includes('--enable-helm');
  return [
    operator['load-restrictor'] === 'LoadRestrictionsNone' &&
      (isOld ? '--load_restrictor=none' : '--load-restrictor=LoadRestrictionsNone'),
    operator['enable-alpha-plugins'] && (isOld ? '--enable_alpha_plugins' : '--enable-alpha-plugins'),
    operator['enable-exec'] && '--enable-exec',
    ...(operator['enable-helm'] && !predatesHelm ? ofHelm : []),
  ].flatMap((flag) => flag || []);
}

/** kustomize's objects for a folder, or its refusal. `ours` tells which secrets its message might quote. */
export async function runKustomize(
  kustomize: Kustomize,
  folder: TreeFolder,
  ours: Side,
  options: HostOptions,
): Promise<Side> {
  const args = [...kustomize.args, join(await folder.files.onDisk(), folder.path)];
  const { failure, stdout, stderr } = await run({ ...kustomize, args }, options);
  if (!failure) {
    const documents = readDocuments({ name: '(kustomize build)', text: stdout.toString() });
    return { objects: documents.filter((doc) => doc.kind === 'map').map(builtObject), warnings: [] };
  }
  // Without kustard's objects, nobody knows which of kustomize's words are secret.
  const said = ours.error ? '' : causeIn(stderr, secretTexts(ours.objects.map(({ doc }) => doc)), kustomize.cwd);
  return failed(new KustardError(said || `kustomize failed with ${failure}`));
}

/** The first line of kustomize's error, without the steps that led to it and the objects that it quotes. */
function causeIn(stderr: string, secrets: readonly string[], cwd: string): string {
  const line = /^error: (.{0,5000})/im.exec(stderr)?.[1] ?? '';
  const unquoted = line.replace(/(map\[|\{|\[\]byte).*?(?:[}\]]([^{}[\]]*))?$/, '…$2');
  return programError(unquoted.replace(/^.*recursed \w+ (of|from) path '[^']*': /, ''), secrets, cwd);
}

function builtObject(doc: MapNode): BuiltObject {
  const { kind, name } = objectName(doc);
  const unhashed = /^(ConfigMap|Secret)$/.test(kind) ? /^(.+)-[2456789bcdfghkmt]{10}$/.exec(name)?.[1] : undefined;
  return { doc: withSecretsMarked(doc), nameWithoutHash: unhashed };
}

async function run({ file, args, cwd }: Omit<Kustomize, 'name'>, options: HostOptions): Promise<Outcome> {
  // One run of kustomize is a whole build, and may take as long as one.
  const { timeout } = options.operator;
  const session = new Session({ ...options, operator: { ...options.operator, 'exec-timeout': timeout } });
  try {
    return await runProgram({ name: basename(file), file, args, cwd, env: operatorEnvironment(options) }, session);
  } catch (error) {
    throw error instanceof KustardError && error.limit === 'exec-timeout' ? new TimeLimit(timeout).exceeded() : error;
  } finally {
    await session.close();
  }
}
