import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { openWorkspace } from '../../src/applications/open.js';
import { selectApplications } from '../../src/applications/select.js';
import { toValue } from '../../src/yaml/json.js';
import { commitAll, kustard } from '../support/cli.js';
import { hostOptions, installed, testFolder } from '../support/host.js';
import { ARGOCD_BIN, startRepoServer } from '../support/repo-server.js';
import { argoCdObjects } from './argo-cd.js';
import { CHART_SOURCES, FLEET } from './fleet.js';
import { application, REPO } from './support.js';

const SOURCES = [
  { path: 'base' },
  {
    path: 'overridden',
    kustomize: { images: ['nginx:$ARGOCD_APP_REVISION_SHORT'], replicas: [{ name: 'web', count: 3 }] },
  },
  [{ path: 'plain', directory: { recurse: true, exclude: 'a.yaml' } }, { path: 'other' }],
  ...Object.values(CHART_SOURCES),
];

test.skipIf(!ARGOCD_BIN || !installed('helm') || !installed('kustomize'))(
  'build --apps gives the objects of a real repo-server (needs ARGOCD_BIN, helm and kustomize)',
  async () => {
    const root = testFolder(FLEET);
    commitAll(root);
    const server = await startRepoServer(testFolder());
    onTestFinished(() => server.stop());
    for (const source of SOURCES) {
      const app = application('shop', source);
      const flags = ['--repo', `${REPO}=${root}`, '--helm-kube-version', '1.33.0', '--format', 'json'];
      const { stdout } = kustard(['build', '--apps', '.', ...flags], testFolder({ 'app.yaml': app }));
      expect(JSON.parse(stdout).items).toEqual(await argoCdObjects(server.port, parse(app), `file://${root}`));
    }
  },
  180_000,
);

/** A clean checkout, the paths in it that each define one Argo CD's Applications, and a file of clusters. */
const { APPS_CHECKOUT: cwd, APPS_PATHS = '.', APPS_CLUSTERS: clusters } = process.env;

test.skipIf(!ARGOCD_BIN || !cwd)(
  'so it does for every Application of a checkout that renders offline (needs ARGOCD_BIN and APPS_CHECKOUT)',
  async () => {
    const server = await startRepoServer(testFolder());
    onTestFinished(() => server.stop());
    const operator = { ...hostOptions().operator, remotes: false };
    const options = { env: new Map(), defaults: {}, operator, hostOptions: { ...hostOptions(), operator } };
    const count = { applications: 0, compared: 0, objects: 0 };
    for (const path of APPS_PATHS.split(/\s+/)) {
      const { workspace, paths, close } = await openWorkspace({ cwd, paths: [path], clusters }, options);
      onTestFinished(close);
      for (const app of (await selectApplications(workspace, paths, {})).applications) {
        count.applications++;
        const rendered = await workspace.render(app);
        if (rendered.status !== 'rendered') continue;
        const objects = rendered.objects.map(({ doc }) => toValue(doc));
        expect.soft(objects, app.id).toEqual(await argoCdObjects(server.port, toValue(app.doc), `file://${cwd}`));
        count.compared++;
        count.objects += objects.length;
      }
    }
    console.log(count);
    expect(count.compared).toBeGreaterThan(0);
  },
  1_800_000,
);
