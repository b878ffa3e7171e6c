import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'tar';
import { type Files, testFolder } from './host.js';
import { asksForLogin, certificate, fileServer, serve } from './web-server.js';

/** A chart named demo, below `folder`, whose one ConfigMap shows what helm was given. */
export function demoChart(folder: string, version = '1.0.0', more: Files = {}): Files {
  const files = {
    'Chart.yaml': `apiVersion: v2\nname: demo\nversion: ${version}\n`,
    'values.yaml': 'color: blue\nsize: {width: 1, height: 2}\n',
    'templates/map.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  version: {{ .Chart.Version | quote }}
  namespace: {{ .Release.Namespace | quote }}
  kube: {{ .Capabilities.KubeVersion.Version | quote }}
  widgets: {{ .Capabilities.APIVersions.Has "example.com/v1" | quote }}
  values: {{ toJson .Values | quote }}
`,
    ...more,
  };
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`${folder}/${path}`, content]));
}

export function packedChart(version: string, more: Files = {}) {
  const cwd = testFolder(demoChart('demo', version, more));
  create({ cwd, file: join(cwd, 'chart.tgz'), gzip: true, sync: true }, ['demo']);
  return readFileSync(join(cwd, 'chart.tgz'));
}

/** An HTTP chart repository with these versions of the demo chart. */
export async function chartRepository(versions: string[], login?: string) {
  const files: Record<string, string | Buffer> = {};
  const demo: object[] = [];
  const publish = (version: string) => {
    demo.push({ apiVersion: 'v2', name: 'demo', version, urls: [`demo-${version}.tgz`] });
    files[`/demo-${version}.tgz`] = packedChart(version);
    files['/index.yaml'] = JSON.stringify({ apiVersion: 'v1', entries: { demo } });
  };
  versions.forEach(publish);
  return { ...(await fileServer(files, login)), publish };
}

/** The part of an OCI registry that `helm pull` uses, with the demo chart at charts/demo. */
export async function ociRegistry(version: string, login?: string) {
  const blobs = new Map<string, Buffer>();
  const blob = (mediaType: string, bytes: Buffer) => {
    const digest = `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
    blobs.set(digest, bytes);
    return { mediaType, digest, size: bytes.length };
  };
  const json = (value: object) => Buffer.from(JSON.stringify(value));
  const mediaType = 'application/vnd.oci.image.manifest.v1+json';
  const config = blob('application/vnd.cncf.helm.config.v1+json', json({ apiVersion: 'v2', name: 'demo', version }));
  const layers = [blob('application/vnd.cncf.helm.chart.content.v1.tar+gzip', packedChart(version))];
  const manifest = blob(mediaType, json({ schemaVersion: 2, mediaType, config, layers }));
  const tls = certificate();
  const server = await serve((request, response) => {
    if (asksForLogin(request, response, login)) return;
    const [, kind, name = ''] = /^\/v2\/charts\/demo\/(\w+)\/([^?]+)/.exec(request.url ?? '') ?? [];
    if (kind === 'tags') return void response.end(json({ name: 'charts/demo', tags: [version] }));
    const digest = name === version ? manifest.digest : name;
    const body = blobs.get(digest);
    if (!body) return void response.writeHead(404).end();
    const type = kind === 'manifests' ? mediaType : 'application/octet-stream';
    response.writeHead(200, { 'content-type': type, 'content-length': body.length, 'docker-content-digest': digest });
    response.end(body);
  }, tls);
  return { ...server, repo: `oci://${server.host}/charts`, processEnv: { SSL_CERT_FILE: tls.file } };
}
