import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseAllDocuments } from 'yaml';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(PROJECT, 'dist/kustard.cjs');

/** The test run's environment, without what would steer kustard. */
export function cleanEnv(env: Record<string, string> = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(KUSTARD|KUSTOMIZE|ARGOCD|KUBE)_/.test(name));
  return { ...Object.fromEntries(inherited), ...env };
}

/** Runs the bundled command, which `npm test` builds first. */
export function kustard(args: string[], cwd: string, env: Record<string, string> = {}) {
  const options = { cwd, env: cleanEnv(env), encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], options);
  return { status, stdout, stderr };
}

export function startKustard(args: string[], cwd: string, env: Record<string, string> = {}) {
  return spawn(process.execPath, [BIN, ...args], { cwd, env: cleanEnv(env) });
}

export function objectsIn(text: string) {
  return parseAllDocuments(text, { version: '1.1' }).map((document) => document.toJS());
}

export function git(cwd: string, ...args: string[]) {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  const { status, stderr } = spawnSync('git', [...identity, ...args], { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(stderr);
}

export function commitAll(cwd: string) {
  git(cwd, 'init', '--quiet', '--initial-branch=main');
  git(cwd, 'add', '--all');
  git(cwd, 'commit', '--quiet', '--message=A step');
}

export const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: nginx:1.25
          env:
            - name: COPY
              value: unset
`;

export function configMap(name: string, rest = '') {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}`;
}
