import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { stringify } from 'yaml';
import { archiveOf } from './archive.js';

export const MARK = 'metadata:\n  annotations:\n    kustard/enabled: "true"\n';

export function configMap(name: string, value = 'v'): string {
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  key: ${value}\n`;
}

/** An app of one ConfigMap. `more` is added to its kustomization. */
export function smallApp(name = 'one', more = ''): Record<string, string> {
  return { 'kustomization.yaml': `resources:\n- map.yaml\n${more}`, 'map.yaml': configMap(name) };
}

export function below(folder: string, files) {
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
}

/** The options of `spec.source.kustomize` as the plugin's parameters. */
export function asParameters(options) {
  return Object.entries(options).map(([name, value]) => {
    if (name === 'replicas') return { name, map: Object.fromEntries(value.map((it) => [it.name, `${it.count}`])) };
    if (name === 'patches') return { name, array: value.map((patch) => stringify(patch)) };
    if (Array.isArray(value)) return { name, array: value };
    return typeof value === 'object' ? { name, map: value } : { name, string: `${value}` };
  });
}

export const namesOf = (objects) => objects.map(({ metadata }) => metadata.name);

/** A small app in a repository that does not compress. */
export function bulkyArchive(bytes: number, name = 'bulky'): Buffer {
  return archiveOf({ 'bulk.bin': randomBytes(bytes), ...smallApp(name) });
}

/** A git server on loopback that takes connections and never answers. */
export async function silentServer() {
  const open = new Set();
  const server = createServer((socket) => {
    open.add(socket);
    socket.on('close', () => open.delete(socket)).on('error', () => {});
    socket.resume();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/silent.git`;
  return {
    url,
    app: { 'kustomization.yaml': `resources:\n- ${url}//base?ref=main\n` },
    connections: () => open.size,
    close() {
      for (const socket of open) socket.destroy();
      server.close();
    },
  };
}
