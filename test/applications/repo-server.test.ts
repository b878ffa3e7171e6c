import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { commitAll, kustard } from '../support/cli.js';
import { installed, testFolder } from '../support/host.js';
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
