import { posix } from 'node:path';
import { Inputs } from '../../applications/inputs/inputs.js';
import { hasKustomization, isApp } from '../../applications/kustomizations.js';
import { cacheByBytes, steadyTree } from '../../applications/steady-tree.js';
import { build } from '../../engine/build.js';
import type { FileTree } from '../../engine/interfaces/files.js';
import type { BuildRequest } from '../../engine/interfaces/request.js';
import type { AppSettings } from '../../settings/table.js';
import { createHost, type HostOptions } from '../../sources/host.js';
import type { RevisionContents } from '../../sources/revision/contents.js';
import { diskAtRevision } from '../../sources/revision/tree.js';
import { failed, NOTHING, type Side, uncompared } from '../compare/side.js';
import { TimeLimit } from '../compare/time-limit.js';
import { compareWithKustomize } from '../compare/with-kustomize.js';
import { compareWithRevision } from '../compare/with-revision.js';
import type { AppDiff } from '../model.js';
import { type Kustomize, runKustomize } from './kustomize.js';

/** How every folder is compared. It is plain data, so that another thread can work from it. */
export interface FolderSetup {
  readonly request: Pick<BuildRequest, 'defaults' | 'settings' | 'variables'>;
  readonly revision?: RevisionContents | undefined;
  readonly kustomize?: Kustomize | undefined;
  readonly affected: boolean;
  /** The folders were found by a search, and not named one by one. */
  readonly recursive: boolean;
}

export interface FolderJob {
  readonly path: string;
  /** A changed file lies in a folder that it names. */
  readonly isNearChange: boolean;
}

interface Past {
  readonly files: FileTree;
  readonly changed: ReadonlySet<string>;
}

type Run = (files: FileTree, settings?: Partial<AppSettings>) => Promise<Side>;

const FORBIDDEN_REMOTE = /cannot be fetched: (remote sources are off|it is not among)/;

/** Compares folders of one tree, which share their parsed files. */
export class FolderComparer {
  readonly #cache = cacheByBytes();
  readonly #past: Past | undefined;
  readonly #mayVary: boolean;

  constructor(
    readonly files: FileTree,
    readonly setup: FolderSetup,
    readonly options: HostOptions,
  ) {
    const { revision } = setup;
    this.#past = revision && {
      files: steadyTree(diskAtRevision(files, revision)),
      changed: new Set(pathsOnDisk(revision, revision.changed)),
    };
    this.#mayVary = options.operator['enable-helm'] || options.operator['enable-alpha-plugins'];
  }

  /** With `affected`, it gives nothing for a folder that the change does not reach. */
  async compare(job: FolderJob): Promise<AppDiff | undefined> {
    const { operator, signal } = this.options;
    const { request } = this.setup;
    // One host for each app: its builds see the same remote commits, and its scratch files go when it is done.
    const host = createHost(this.options);
    const time = new TimeLimit(operator.timeout);
    const shared = {
      ...request,
      path: job.path,
      host,
      signal,
      cache: this.#cache,
      encryptedFiles: 'placeholders',
    } as const;
    const run: Run = async (files, more) => {
      const own = { operator: { ...operator, timeout: time.secondsLeft }, settings: { ...request.settings, ...more } };
      return time.checked(await build({ ...shared, ...own, files }).catch(failed));
    };
    try {
      return await (this.#past ? this.#withRevision(job, this.#past, run, time) : this.#withKustomize(job, run, time));
    } catch (error) {
      return uncompared(this.files.show(job.path), error);
    } finally {
      await host.close();
    }
  }

  /** The revision is built only if something that the working tree's build asked for is otherwise there. */
  async #withRevision(
    { path, isNearChange }: FolderJob,
    past: Past,
    run: Run,
    time: TimeLimit,
  ): Promise<AppDiff | undefined> {
    const { files, setup } = this;
    const exists = setup.recursive ? isApp : hasKustomization;
    const [existed, remains] = [exists(past.files, path), exists(files, path)];
    const inputs = new Inputs(files);
    const after = existed && !remains ? NOTHING : await run(inputs.tree);
    const differs = existed !== remains || inputs.differIn(past.files, past.changed);
    // A build that fails may not have got as far as the changed file.
    if (setup.affected && !differs && !(after.error && isNearChange)) return undefined;
    const before = !differs ? after : existed ? await run(past.files) : NOTHING;
    const repeat = this.#mayVary ? async () => [await run(past.files), await run(files)] as const : undefined;
    const app = await compareWithRevision(files.show(path), before, after, { time, repeat });
    return existed === remains ? app : { ...app, change: remains ? 'added' : 'removed' };
  }

  async #withKustomize({ path }: FolderJob, run: Run, time: TimeLimit): Promise<AppDiff> {
    const { files, options } = this;
    const { kustomize } = this.setup;
    const ours = await run(files);
    // kustomize knows no limit on remotes, and would fetch what the operator has forbidden.
    if (kustomize && ours.error && FORBIDDEN_REMOTE.test(ours.error.reason)) throw ours.error;
    return compareWithKustomize(files.show(path), ours, {
      build: (settings) => run(files, settings),
      program: kustomize && (() => runKustomize(kustomize, { files, path }, ours, options)),
      mayVary: this.#mayVary,
      time,
    });
  }
}

/** Paths of a repository, as a person's whole disk spells them. */
export function pathsOnDisk({ root }: RevisionContents, paths: Iterable<string>): string[] {
  return Array.from(paths, (path) => posix.join(root, path).slice(1));
}
