/** Argo CD's controller, API server, commit server and repo-server on a cluster of their own, with kustard in it. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { output, startCluster } from './cluster.js';
import { ARGOCD_BIN, freePorts, listens, SMALL_UPLOADS, startRepoServer, startRole } from './repo-server.js';
import { startSidecar } from './sidecar.js';

const API_VERSION = 'argoproj.io/v1alpha1';

/** Argo CD reads its objects with its own types, so their schemas can be open. */
function openCrd(kind: string) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.argoproj.io` },
    spec: {
      group: 'argoproj.io',
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1alpha1', served: true, storage: true, schema }],
    },
  };
}

function settings(kustardPath: string): object[] {
  const named = (name: string) => ({ name, labels: { 'app.kubernetes.io/part-of': 'argocd' } });
  return [
    {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: named('argocd-cm'),
      data: { 'kustomize.path.kustard': kustardPath },
    },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: named('argocd-rbac-cm') },
    { apiVersion: 'v1', kind: 'Secret', metadata: named('argocd-secret') },
    {
      apiVersion: API_VERSION,
      kind: 'AppProject',
      metadata: { name: 'default' },
      spec: {
        sourceRepos: ['*'],
        destinations: [{ server: '*', namespace: '*' }],
        clusterResourceWhitelist: [{ group: '*', kind: '*' }],
      },
    },
  ];
}

/** All of it listens on loopback but the controller's metrics, whose address Argo CD does not let one choose. */
export async function startArgoCd() {
  const home = mkdtempSync(join(tmpdir(), 'kustard-test-'));
  const running = [];
  const keep = (server) => running[running.push(server) - 1];
  async function stop() {
    for (const server of running.reverse()) await server.stop();
    rmSync(home, { recursive: true, force: true });
  }
  try {
    return { ...(await startAll(home, keep)), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function startAll(home: string, keep) {
  const cluster = await startCluster(home, keep);
  const [redisPort, apiPort, commitPort, ...metrics] = await freePorts(6);
  const serve = async (role: string, port: number, args: string[], more = {}) => {
    const env = { KUBECONFIG: cluster.kubeconfig, ARGOCD_FAKE_IN_CLUSTER: 'true', ARGOCD_GPG_ENABLED: 'false' };
    return keep(await startRole(role, { args, env, isReady: () => listens(port), ...more }));
  };
  await serve('redis', redisPort, ['--bind', '127.0.0.1', '--port', `${redisPort}`], { program: 'redis-server' });
  const sidecar = keep(await startSidecar({ KUSTARD_DISCOVERY: 'off' }));
  const repoServer = keep(await startRepoServer(sidecar.socketDir, SMALL_UPLOADS, { redisPort }));

  const crds = ['Application', 'AppProject', 'ApplicationSet'].map(openCrd);
  await cluster.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'argocd' } }, ...crds);
  await cluster.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
  await cluster.apply(...settings(repoServer.versions[0].path));

  const onLoopback = (port: number) => ['--address=127.0.0.1', `--port=${port}`, '--metrics-address=127.0.0.1'];
  const shared = [
    ...[`--repo-server=127.0.0.1:${repoServer.port}`, '--repo-server-plaintext'],
    ...[`--redis=127.0.0.1:${redisPort}`, '--hydrator-enabled'],
  ];
  await serve('argocd-commit-server', commitPort, [...onLoopback(commitPort), `--metrics-port=${metrics[0]}`]);
  // The API server comes first, because it makes the key in argocd-secret that the controller waits for.
  await serve('argocd-server', apiPort, [
    ...[...onLoopback(apiPort), `--metrics-port=${metrics[1]}`, ...shared],
    ...['--insecure', '--disable-auth', '--dex-server=127.0.0.1:0'],
  ]);
  const controller = await serve('argocd-application-controller', metrics[2], [
    ...[`--commit-server=127.0.0.1:${commitPort}`, `--metrics-port=${metrics[2]}`, ...shared],
  ]);

  return {
    cluster,
    sidecar,
    home,
    /** The `argocd` command, logged in. */
    argocd: (args: string[], options = {}) =>
      output(ARGOCD_BIN, [...args, `--server=127.0.0.1:${apiPort}`, '--plaintext'], {
        env: { PATH: process.env.PATH, HOME: home },
        ...options,
      }),
    /** An Application that syncs and prunes by itself, into a namespace of its name unless another is given. */
    addApplication(name: string, spec: object, { namespace = name, annotations = {} } = {}) {
      // Foreground deletion would wait for the garbage collector, which does not run here.
      const syncOptions = ['CreateNamespace=true', 'PrunePropagationPolicy=background'];
      return cluster.apply({
        apiVersion: API_VERSION,
        kind: 'Application',
        metadata: { name, annotations },
        spec: {
          project: 'default',
          destination: { server: 'https://kubernetes.default.svc', namespace },
          syncPolicy: { automated: { prune: true }, syncOptions },
          ...spec,
        },
      });
    },
    refresh: (name: string) =>
      cluster.kubectl(['annotate', '--overwrite', 'application', name, 'argocd.argoproj.io/refresh=normal']),
    /** Waits until the Application is in sync and its status passes `check`, and gives that status. */
    async synced(name: string, check = (_status) => true) {
      let status = {};
      for (const end = Date.now() + 60_000; Date.now() < end; await sleep(400)) {
        status = (await cluster.get('application', name)).status ?? {};
        if (status.sync?.status === 'Synced' && status.operationState?.phase === 'Succeeded' && check(status))
          return status;
      }
      throw new Error(`${name} did not sync: ${JSON.stringify(status)}\n${controller.log().slice(-3000)}`);
    },
  };
}
