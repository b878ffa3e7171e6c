import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import type { RemoteChart, TreeFolder } from '../../engine/interfaces/host.js';
import { blankedOut } from '../../secrets/helm-errors.js';
import type { Snapshot } from '../cache/snapshot.js';
import { cacheKey, SnapshotStore } from '../cache/store.js';
import { snapshotTree } from '../cache/tree.js';
import { secretsOf } from '../network/address.js';
import { admit } from '../network/policy.js';
import type { Session } from '../session/session.js';
import { discard } from '../system/leftovers.js';
import { pullArguments } from './arguments.js';
import type { HelmProgram } from './program.js';

const EXACT_VERSION = /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/;
/** Where helm finds the operator's logins. Processes that differ in these do not share charts. */
const LOGIN_VARIABLES = ['HOME', 'DOCKER_CONFIG', 'HELM_REGISTRY_CONFIG', 'HELM_REPOSITORY_CONFIG', 'HELM_PLUGINS'];

/** A chart from the cache, or else from its repository. */
export async function pullChart(chart: RemoteChart, helm: HelmProgram, session: Session): Promise<TreeFolder> {
  const { repo, name, version, logins } = chart;
  if (!/^\w[\w.+-]*(\/\w[\w.+-]*)*$/.test(name))
    throw new KustardError(`${JSON.stringify(name)} is not a chart's name`);
  if (!repo.includes('://') || /^file:/i.test(repo)) {
    const hint =
      'It starts with https:// or oci://. For a chart in a folder, set helmGlobals.chartHome and leave out repo.';
    throw new KustardError(`the repo of ${name} is not a chart repository`, undefined, hint);
  }
  const [location = '', ...query] = repo.split('?');
  const url = `${location.replace(/\/$/, '')}/${name}`;
  const address = admit(url, session.options);
  // A range may mean another chart tomorrow. What a request's own credentials fetched is kept from all others.
  const shareable = EXACT_VERSION.test(version) && !address.userInfo && query.length === 0 && !logins;
  const identity = LOGIN_VARIABLES.map((variable) => helm.env[variable]);
  const key = shareable ? cacheKey('chart', url, version, identity) : undefined;
  const store = new SnapshotStore(session);
  const cached = (): Snapshot<unknown> | undefined => (key === undefined ? undefined : store.get(key));

  async function pull(): Promise<Snapshot<unknown>> {
    const cwd = session.scratch();
    const env = logins ? { ...helm.env, HELM_REGISTRY_CONFIG: writeLogins(logins, cwd, session) } : helm.env;
    const failure = `cannot pull the chart ${[name, version].join(' ').trim()} from ${showUrl(repo)}`;
    const pulled = join(cwd, 'pulled');
    mkdirSync(pulled);
    await session.showing(`Pulling ${showUrl(url)}`, () =>
      helm.run(pullArguments(chart, pulled), {
        failure,
        cwd,
        env,
        show: (said) => blankedOut(said, secretsOf(address), cwd),
      }),
    );
    // Helm may leave an empty folder named after the archive beside the chart.
    const folder = readdirSync(pulled).find((entry) => readdirSync(join(pulled, entry)).includes('Chart.yaml'));
    if (!folder) throw new KustardError(`${failure}: it has no Chart.yaml`);
    const snapshot = store.put(key, join(pulled, folder), {});
    discard(cwd);
    return snapshot;
  }

  const { lookUps, options, signal } = session;
  const wanted = `chart ${showUrl(url)} ${version}`;
  const snapshot =
    cached() ?? (await lookUps.run(wanted, options.operator['exec-timeout'], signal, async () => cached() ?? pull()));
  return { files: snapshotTree([{ at: '.', snapshot }], `${posix.basename(name)}/`, session), path: '.' };
}

/** A plugin passes on the logins alone: the rest of the file can name programs to run. */
function writeLogins(logins: Uint8Array, folder: string, session: Session): string {
  const file = join(folder, 'logins.json');
  let config: { auths?: unknown } | null;
  try {
    config = JSON.parse(Buffer.from(logins).toString());
  } catch {
    throw new KustardError('registry/config.json in configHome is not valid JSON');
  }
  writeFileSync(file, JSON.stringify(session.options.plugin ? { auths: config?.auths } : config));
  return file;
}
