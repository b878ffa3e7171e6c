/** A Kubernetes API on loopback, with no nodes: it stores objects, and runs no pods. */
import { execFile } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { writeTree } from './host.js';
import { freePorts, listens, startRole } from './repo-server.js';

export const CLUSTER_PROGRAMS = ['etcd', 'kube-apiserver', 'kubectl', 'redis-server'];

/** Runs a program without blocking the servers that the test itself holds. It rejects with `stdout` and `code`. */
export async function output(program: string, args: string[], options = {}, input = ''): Promise<string> {
  const running = promisify(execFile)(program, args, options);
  running.child.stdin.on('error', () => {}).end(input);
  return (await running).stdout;
}

/** Starts etcd and kube-apiserver. `keep` gets each, to stop it later. */
export async function startCluster(home: string, keep: (server) => void) {
  const [etcdPort, peerPort, port] = await freePorts(3);
  const [etcd, peer] = [etcdPort, peerPort].map((each) => `http://127.0.0.1:${each}`);
  const token = randomUUID();
  const kubeconfig = join(home, 'kubeconfig');
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  writeTree(home, {
    'tokens.csv': `${token},admin,admin,system:masters\n`,
    'accounts.key': privateKey.export({ type: 'pkcs1', format: 'pem' }),
    kubeconfig: JSON.stringify({
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'test', cluster: { server: `https://127.0.0.1:${port}`, 'insecure-skip-tls-verify': true } }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace: 'argocd' } }],
      'current-context': 'test',
    }),
  });
  const env = { PATH: process.env.PATH, HOME: home, KUBECONFIG: kubeconfig };
  const kubectl = (args: string[], input?: string) => output('kubectl', args, { env }, input);

  keep(
    await startRole('etcd', {
      program: 'etcd',
      args: [
        ...[`--listen-client-urls=${etcd}`, `--advertise-client-urls=${etcd}`, '--unsafe-no-fsync'],
        ...[`--listen-peer-urls=${peer}`, `--initial-advertise-peer-urls=${peer}`, `--initial-cluster=default=${peer}`],
      ],
      isReady: () => listens(etcdPort),
    }),
  );
  keep(
    await startRole('kube-apiserver', {
      program: 'kube-apiserver',
      args: [
        ...[`--etcd-servers=${etcd}`, '--bind-address=127.0.0.1', `--secure-port=${port}`, '--cert-dir=.'],
        ...['--advertise-address=127.0.0.1', '--endpoint-reconciler-type=none'],
        ...[`--token-auth-file=${home}/tokens.csv`, '--service-cluster-ip-range=10.96.0.0/16'],
        ...[`--service-account-key-file=${home}/accounts.key`, '--service-account-issuer=test'],
        `--service-account-signing-key-file=${home}/accounts.key`,
      ],
      isReady: async () => (await listens(port)) && kubectl(['get', '--raw=/readyz']).catch(() => false),
    }),
  );

  return {
    kubeconfig,
    kubectl,
    apply: (...items: object[]) =>
      kubectl(['apply', '--server-side', '--filename=-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items })),
    get: async (...args: string[]) => JSON.parse(await kubectl(['get', '--output=json', ...args])),
  };
}
