import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { remembered } from '../../collections/groups.js';
import type { Release, RemoteChart, TreeFolder } from '../../engine/interfaces/host.js';
import { blankedOut, likelySecrets, templatePlaces } from '../../secrets/helm-errors.js';
import { cacheKey } from '../cache/store.js';
import type { Session } from '../session/session.js';
import { discard } from '../system/leftovers.js';
import { templateArguments } from './arguments.js';
import { copyChart } from './copy.js';
import { HelmProgram } from './program.js';
import { pullChart } from './pull.js';
import { checkSchemas } from './schemas.js';

const DECRYPTED_HINT =
  "Helm's message could quote a decrypted value. kustard explain renders with placeholders, and shows it whole.";

/** Pulls and renders the charts of one build. The engine has checked that the operator allows it. */
export class Charts {
  private readonly helm: HelmProgram;
  private readonly pulls = new Map<string, Promise<TreeFolder>>();

  constructor(private readonly session: Session) {
    this.helm = new HelmProgram(session);
  }

  pull(chart: RemoteChart): Promise<TreeFolder> {
    return remembered(this.pulls, cacheKey(chart), () => pullChart(chart, this.helm, this.session));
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
        if (release.secretValues) return '-';
        writeFileSync(join(cwd, `values-${index + 1}.yaml`), bytes);
        return `values-${index + 1}.yaml`;
      });
      // A name template can call `env`.
      const env = options.plugin && release.nameTemplate ? { PATH: this.helm.env.PATH ?? '' } : this.helm.env;
      const failure = `helm cannot render ${release.chart.files.show(release.chart.path)}`;
      const args = templateArguments(release, './chart', valuesFiles, options);
      const run = { failure, cwd, env };
      if (!release.secretValues) {
        const assignments = Object.values(release.assignments ?? {}).flat();
        const blank = (said: string): string => blankedOut(said, likelySecrets(release.values, assignments), cwd);
        return await this.helm.run(args, { ...run, show: blank });
      }
      const chartFiles = copied.map((file) => relative(join(cwd, 'chart'), file));
      const show = (said: string): string => templatePlaces(said, chartFiles);
      return await this.helm.run(args, { ...run, input: release.values[0], show, hint: DECRYPTED_HINT });
    } finally {
      discard(cwd);
    }
  }
}
