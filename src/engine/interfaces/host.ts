import type { Place } from '../../diagnostics/place.js';
import type { FileTree } from './files.js';

/** A folder of a git repository at one commit. */
export interface Checkout {
  /** The whole repository. Within one build, one commit is always the same object. */
  readonly files: FileTree;
  /** The folder that the URL names, as it spells it. */
  readonly path: string;
  /** The URL's repository, without credentials, and its ref: what origin annotations show. */
  readonly repo: string;
  readonly ref: string;
  /** The id of the commit. */
  readonly commit: string;
}

/** Fetches for one build. `place` is the entry that asked, for errors. Asking twice for one URL fetches once. */
export interface Remotes {
  /** What a `resources` or `components` entry that looks like a URL holds: a file's bytes, or a repository's folder. */
  open(url: string, place: Place): Promise<Uint8Array | Checkout>;
  /** The bytes of a file on HTTP or HTTPS. */
  download(url: string, place: Place): Promise<Uint8Array>;
}

/** A chart in a chart repository or an OCI registry. */
export interface RemoteChart {
  readonly repo: string;
  readonly name: string;
  /** Exact, a range, or empty for the latest. */
  readonly version: string;
  readonly devel: boolean;
  /** Registry logins that the kustomization brings: `registry/config.json` in its `configHome`. */
  readonly logins: Uint8Array | undefined;
}

/** A folder in a tree. */
export interface TreeFolder {
  readonly files: FileTree;
  readonly path: string;
}

/** One run of `helm template`. Empty texts and lists leave the choice to the operator, and then to helm. */
export interface Release {
  readonly chart: TreeFolder;
  /** The contents of the values files, weakest first. */
  readonly values: readonly Uint8Array[];
  /** `values` is then one file with decrypted text, which must reach neither the disk nor a message. */
  readonly secretValues?: boolean | undefined;
  readonly releaseName: string;
  readonly nameTemplate: string;
  readonly namespace: string;
  readonly kubeVersion: string;
  readonly apiVersions: readonly string[];
  readonly includeCRDs: boolean;
  readonly skipHooks: boolean;
  readonly skipTests: boolean;
  readonly debug: boolean;
  /** Each is `name=value`, for the flag of that name. They override the values files. */
  readonly assignments?: Readonly<Record<'set' | 'set-string' | 'set-literal', readonly string[]>> | undefined;
  readonly skipSchemaValidation?: boolean | undefined;
}

export interface Helm {
  pull(chart: RemoteChart, place: Place): Promise<TreeFolder>;
  /** What helm prints. */
  template(release: Release, place: Place): Promise<Uint8Array>;
}

interface ProgramCall {
  /** The kustomization's folder, where the program runs. */
  readonly folder: TreeFolder;
  readonly args: readonly string[];
  readonly input: string;
  /** Values to blank out of what a failing program says. */
  readonly secrets: readonly string[];
}

export interface FunctionCall extends ProgramCall {
  /** A name on `PATH`, an absolute path, or a path from `folder`. */
  readonly command: string;
  readonly env: ReadonlyMap<string, string>;
}

export interface ExecPluginCall extends ProgramCall {
  readonly apiVersion: string;
  readonly kind: string;
  /** The plugin's configuration as YAML. */
  readonly config: string;
}

export type ProgramName = Pick<FunctionCall, 'command' | 'folder'> | Pick<ExecPluginCall, 'apiVersion' | 'kind'>;

export interface Programs {
  /** Whether a function or a plugin is installed. Without this method, each is taken to be. */
  has?(program: ProgramName): Promise<boolean>;
  /** Gives what the program prints. */
  runFunction(call: FunctionCall, place: Place): Promise<Uint8Array>;
  /** Runs an exec plugin from kustomize's plugin folder. */
  runPlugin(call: ExecPluginCall, place: Place): Promise<Uint8Array>;
}

/** A file that SOPS encrypted. */
export interface EncryptedText {
  /** As messages show it. */
  readonly name: string;
  readonly format: 'yaml' | 'json' | 'dotenv' | 'ini' | 'binary';
  readonly text: string;
}

export interface Sops {
  /** The clear text, as `sops decrypt` prints it. */
  decrypt(file: EncryptedText, place: Place): Promise<Uint8Array>;
}

/** All that a build may do beyond reading its files. What is absent is refused. */
export interface Host {
  readonly remotes?: Remotes | undefined;
  readonly helm?: Helm | undefined;
  readonly programs?: Programs | undefined;
  readonly sops?: Sops | undefined;
}

/** Whether kustomize would try an entry as a git repository or a download. */
export function looksRemote(entry: string): boolean {
  return /^(git::)?((https?|ssh|file):\/\/|github\.com[/:]|[a-z][a-z0-9-]*@)/i.test(entry);
}
