import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, posix, resolve } from 'node:path';
import pLimit from 'p-limit';
import { remembered } from '../../collections/groups.js';
import { KustardError } from '../../diagnostics/error.js';
import { showUrl } from '../../diagnostics/show-url.js';
import type { Release, RemoteChart, TreeFolder } from '../../engine/interfaces/host.js';
import { likelySecrets, withoutQuotations } from '../../secrets/helm-errors.js';
import { programError, SEARCHED } from '../../secrets/program-errors.js';
import { variableName } from '../../settings/table.js';
import { cacheKey, SnapshotStore } from '../cache/store.js';
import { snapshotTree } from '../cache/tree.js';
import { findOnPath } from '../programs/find.js';
import { runProgram } from '../programs/run.js';
import { secretsOf } from '../session/address.js';
import { operatorEnvironment, type Variables } from '../session/environment.js';
import { admit } from '../session/policy.js';
import type { Session } from '../session/session.js';
import { discard } from '../system/leftovers.js';
import { pullArguments, templateArguments } from './arguments.js';
import { copyChart } from './copy.js';
import { checkSchemas } from './schemas.js';

const EXACT_VERSION = /^v?\d+\.\d+\.\d+([-+][\w.+-]+)?$/;
/** Where helm finds the operator's logins. Processes that differ in these do not share charts. */
const LOGIN_VARIABLES = ['HOME', 'DOCKER_CONFIG', 'HELM_REGISTRY_CONFIG', 'HELM_REPOSITORY_CONFIG', 'HELM_PLUGINS'];
/** One helm takes about 100 MB. */
const MOST_AT_ONCE = 4;

interface Run {
  /** What failed, as in "cannot pull the chart x". */
  readonly failure: string;
  readonly cwd: string;
  readonly env: Variables;
  /** What to blank out of helm's programError. It is asked for only after a failure. */
  readonly secrets: () => readonly string[];
}

/** Runs helm, always in a scratch folder with a home of its own. The engine has checked that the operator allows it. */
export class HelmProgram {
  private readonly env: Variables;
  private readonly pulls = new Map<string, Promise<TreeFolder>>();
  private readonly limit = pLimit(Math.min(availableParallelism(), MOST_AT_ONCE));

  constructor(private readonly session: Session) {
    this.env = operatorEnvironment(session.options);
  }

  pull(chart: RemoteChart): Promise<TreeFolder> {
    return remembered(this.pulls, cacheKey(chart), () => this.fetch(chart));
  }

  async template(release: Release): Promise<Uint8Array> {
    const { options } = this.session;
    const cwd = this.session.scratch();
    try {
      const copied = copyChart(release.chart, join(cwd, 'chart'), options.operator);
      if (options.plugin || !options.operator.remotes || options.operator['allowed-remotes'].length > 0) {
        await checkSchemas(copied, options);
      }
      const valuesFiles = release.values.map((bytes, index) => {
        writeFileSync(join(cwd, `values-${index + 1}.yaml`), bytes);
        return `values-${index + 1}.yaml`;
      });
      // A name template can call `env`.
      const env = options.plugin && release.nameTemplate ? { PATH: this.env.PATH ?? '' } : this.env;
      const failure = `helm cannot render ${release.chart.files.show(release.chart.path)}`;
      const args = templateArguments(release, './chart', valuesFiles, options);
      return await this.run(args, { failure, cwd, env, secrets: () => likelySecrets(release.values) });
    } finally {
      discard(cwd);
    }
  }

  private async fetch(chart: RemoteChart): Promise<TreeFolder> {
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
    const address = admit(url, this.session.options);
    // A range may mean another chart tomorrow. What a request's own credentials fetched is kept from all others.
    const shareable = EXACT_VERSION.test(version) && !address.userInfo && query.length === 0 && !logins;
    const identity = LOGIN_VARIABLES.map((variable) => this.env[variable]);
    const key = shareable ? cacheKey('chart', url, version, identity) : undefined;
    const store = new SnapshotStore(this.session);
    let snapshot = key === undefined ? undefined : store.get(key);
    if (!snapshot) {
      const cwd = this.session.scratch();
      const env = logins ? { ...this.env, HELM_REGISTRY_CONFIG: this.writeLogins(logins, cwd) } : this.env;
      const failure = `cannot pull the chart ${[name, version].join(' ').trim()} from ${showUrl(repo)}`;
      const pulled = join(cwd, 'pulled');
      mkdirSync(pulled);
      await this.session.showing(`Pulling ${showUrl(url)}`, () =>
        this.run(pullArguments(chart, pulled), { failure, cwd, env, secrets: () => secretsOf(address) }),
      );
      // Helm may leave an empty folder named after the archive beside the chart.
      const folder = readdirSync(pulled).find((entry) => readdirSync(join(pulled, entry)).includes('Chart.yaml'));
      if (!folder) throw new KustardError(`${failure}: it has no Chart.yaml`);
      snapshot = store.put(key, join(pulled, folder), {});
      discard(cwd);
    }
    return { files: snapshotTree([{ at: '.', snapshot }], `${posix.basename(name)}/`, this.session), path: '.' };
  }

  /** A plugin passes on the logins alone: the rest of the file can name programs to run. */
  private writeLogins(logins: Uint8Array, folder: string): string {
    const file = join(folder, 'logins.json');
    let config: { auths?: unknown } | null;
    try {
      config = JSON.parse(Buffer.from(logins).toString());
    } catch {
      throw new KustardError('registry/config.json in configHome is not valid JSON');
    }
    writeFileSync(file, JSON.stringify(this.session.options.plugin ? { auths: config?.auths } : config));
    return file;
  }

  private async run(args: readonly string[], { failure, cwd, env, secrets }: Run): Promise<Buffer> {
    const command = this.session.options.operator['helm-command'];
    const file = command.includes('/') ? resolve(command) : findOnPath(command, this.env.PATH);
    if (!file) {
      const hint = `Install helm 3 or 4, or name it with ${variableName('helm-command')} or --helm-command.`;
      throw new KustardError(`${command} is not on PATH`, undefined, hint);
    }
    const home = join(cwd, 'home');
    const homes = { HELM_CONFIG_HOME: home, HELM_CACHE_HOME: `${home}/.cache`, HELM_DATA_HOME: `${home}/.data` };
    const program = { name: 'helm', file, cwd, env: { ...env, ...homes, TMPDIR: cwd } };
    const outcome = await this.limit(() => runProgram({ ...program, args }, this.session)).catch((error) => {
      throw error instanceof KustardError ? error.retold({ reason: `${failure}: ${error.reason}` }) : error;
    });
    if (!outcome.failure) return outcome.stdout;
    // Asking for the version costs as much as a small chart does, so it waits until something needs explaining.
    const { stdout } = await runProgram({ ...program, args: ['version', '--short'] }, this.session);
    const major = /(\d+)\.\d+/.exec(stdout.toString())?.[1];
    const said = programError(withoutQuotations(outcome.stderr.slice(-SEARCHED)), secrets(), cwd) || outcome.failure;
    throw new KustardError(`${failure}:\n${said}`, undefined, hintFor(said, major));
  }
}

function hintFor(said: string, major: string | undefined): string | undefined {
  if (major && major !== '3' && major !== '4') return `This is helm ${major}. kustard needs helm 3 or 4.`;
  const number = Number(/\bvalues-(\d+)\.yaml/.exec(said)?.[1]);
  if (number === 1) return "values-1.yaml is the chart's valuesFile, or else its own values.yaml.";
  return number ? `values-${number}.yaml is entry ${number - 1} of additionalValuesFiles.` : undefined;
}
