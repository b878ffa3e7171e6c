import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import type { Release, RemoteChart } from '../../../src/engine/interfaces/host.js';
import { diskTree } from '../../../src/sources/trees/disk.js';
import { chartRepository, demoChart, ociRegistry, packedChart } from '../../support/chart-servers.js';
import { ENTRY, type Files, installed, refusal, type Setup, testFolder, testHost, textIn } from '../../support/host.js';
import { basic, fileServer } from '../../support/web-server.js';

const PLAIN = {
  values: [],
  releaseName: 'web',
  nameTemplate: '',
  namespace: '',
  kubeVersion: '',
  apiVersions: [],
  includeCRDs: false,
  skipHooks: false,
  skipTests: false,
  debug: false,
};

async function render(more: Files = {}, release: Partial<Release> = {}, setup: Setup = {}) {
  const outer = testFolder({ secret: 'theirs', 'root/shared': 'ours', ...demoChart('root/demo', '1.0.0', more) });
  const chart = { files: diskTree(join(outer, 'root')), path: 'demo' };
  return String(await testHost(setup).helm.template({ ...PLAIN, chart, ...release }, ENTRY));
}

async function pulledVersion(chart: Partial<RemoteChart> & { repo: string }, setup: Setup = {}) {
  const wanted = { name: 'demo', version: '1.0.0', devel: false, logins: undefined, ...chart };
  return parse(textIn(await testHost(setup).helm.pull(wanted, ENTRY), 'Chart.yaml')).version;
}

const hasHelm = installed('helm');

describe.skipIf(!hasHelm)('helm template', () => {
  it("takes the chart's versions before the operator's, and those before the cluster's", async () => {
    const plugin = { KUBE_VERSION: '1.29.1', KUBE_API_VERSIONS: 'v1,example.com/v1' };
    const operator = { 'helm-kube-version': '1.30.0', 'helm-api-versions': ['other/v1'] };
    const seen = async (release: Partial<Release>, setup: Setup) => {
      const { kube, widgets } = parse(await render({}, release, setup)).data;
      return `${kube} ${widgets}`;
    };
    expect(await seen({}, { plugin })).toBe('v1.29.1 true');
    expect(await seen({}, { plugin, operator })).toBe('v1.30.0 false');
    expect(await seen({ kubeVersion: '1.31.0', apiVersions: ['example.com/v1'] }, { plugin, operator })).toBe(
      'v1.31.0 true',
    );
  });

  it('is told of more API versions than a variable could hold', async () => {
    const many = Array.from({ length: 4000 }, (_, index) => `group-${index}.provider.example.com/v1/Kind`);
    const plugin = { KUBE_API_VERSIONS: [...many, 'example.com/v1'].join(',') };
    expect(parse(await render({}, {}, { plugin })).data.widgets).toBe('true');
  });

  it("takes an Application's parameters over the values files, and blanks them out of errors", async () => {
    const assignments = { set: ['color=red'], 'set-string': ['password=hunter2'], 'set-literal': [] };
    const release = { assignments, values: [Buffer.from('color: green')] };
    expect(JSON.parse(parse(await render({}, release)).data.values)).toMatchObject({ color: 'red' });
    const failing = { 'templates/bad.yaml': '{{ fail .Values.password }}' };
    expect(await refusal(render(failing, release))).toMatch(/bad.yaml.*: \*\*\*/);
  });

  it('takes decrypted values, and shows only the place when it fails on them', async () => {
    const release = { values: [Buffer.from('color: ab')], secretValues: true, debug: true };
    expect(JSON.parse(parse(await render({}, release)).data.values)).toMatchObject({ color: 'ab' });
    const failing = { 'templates/bad.yaml': '\n{{ fail (printf "demo/%s.yaml:1" .Values.color) }}' };
    expect(await refusal(render(failing, release))).toMatch(/demo:\nat templates\/bad.yaml:2\nHelm's message could/);
  });

  it('takes names as names, never as options', async () => {
    expect(await refusal(render({}, { releaseName: '--help' }))).toMatch(/release name "--help"/);
    expect(parse(await render({}, { namespace: '--debug' })).data.namespace).toBe('--debug');
  });

  it("hides the sidecar's variables from a name template", async () => {
    const release = { releaseName: '', nameTemplate: 'x{{ env "TOKEN" }}' };
    expect(parse(await render({}, release, { plugin: {}, processEnv: { TOKEN: 'secret' } })).metadata.name).toBe('x');
  });

  it('follows links inside the root and no others', async () => {
    const reader = { 'templates/map.yaml': 'text: {{ .Files.Get "linked" }}' };
    expect(await render({ ...reader, linked: { link: '../shared' } })).toContain('text: ours');
    expect(await refusal(render({ ...reader, linked: { link: '../../secret' } }))).toContain(
      'demo/linked is a link that leaves',
    );
    expect(await refusal(render({ linked: { link: '.' } }))).toContain('a link to a folder that holds it');
  });

  it('lets a values schema refer only to itself and to allowed remotes, in packed subcharts too', async () => {
    const schema = ($ref: string) => ({
      'values.schema.json': JSON.stringify({
        $schema: 'http://json-schema.org/draft-07/schema#',
        allOf: [{ $ref }],
        definitions: { any: {} },
      }),
    });
    const server = await fileServer({ '/schema.json': '{}' });
    const onDisk = `file://${testFolder({ 'schema.json': '{}' })}/schema.json`;
    const setup = { plugin: {}, operator: { 'allowed-remotes': ['git.test'] } };
    expect(await render(schema('#/definitions/any'), {}, setup)).toContain('ConfigMap');
    expect(await render({ 'charts/sub.tgz': packedChart('2.0.0', schema('#/definitions/any')) }, {}, setup)).toContain(
      '2.0.0',
    );
    expect(await refusal(render(schema(onDisk), {}, setup))).toContain('outside the chart');
    expect(await refusal(render({ 'charts/sub.tgz': packedChart('2.0.0', schema(onDisk)) }, {}, setup))).toContain(
      'outside the chart',
    );
    expect(await refusal(render(schema(`${server.url}/schema.json`), {}, setup))).toContain('not among the allowed');
    expect(server.requests).toEqual([]);
  });

  it("fails with the line, the chart and helm's words", async () => {
    expect(await refusal(render({ 'templates/bad.yaml': '{{ fail "no luck" }}' }))).toMatch(
      /^app\/kustomization.yaml:2: helm cannot render demo:\nError: .*demo\/templates\/bad.yaml.*no luck/,
    );
  });
});

it('says when helm is missing or too old', async () => {
  expect(await refusal(render({}, {}, { operator: { 'helm-command': 'no-helm' } }))).toContain(
    'no-helm is not on PATH',
  );
  const old = join(testFolder({ helm: '#!/bin/sh\necho "Client: v2.17.0"; exit 1\n' }), 'helm');
  expect(await refusal(render({}, {}, { operator: { 'helm-command': old } }))).toContain('needs helm 3 or 4');
});

describe.skipIf(!hasHelm)('helm pull', () => {
  it('keeps an exact version, and asks again for a range', async () => {
    const server = await chartRepository(['1.0.0']);
    const setup = { operator: { 'cache-dir': testFolder() }, processEnv: { HOME: testFolder() } };
    const pull = (version: string, devel = false) => pulledVersion({ repo: server.url, version, devel }, setup);
    expect([await pull('1.0.0'), await pull('1.x')]).toEqual(['1.0.0', '1.0.0']);
    server.publish('1.1.0');
    server.publish('2.0.0-rc.1');
    expect([await pull('1.x'), await pull('', true)]).toEqual(['1.1.0', '2.0.0-rc.1']);
    server.stop();
    expect(await pull('1.0.0')).toBe('1.0.0');
    expect(readdirSync(setup.processEnv.HOME)).toEqual([]);
  });

  it("keeps a private repository's chart and password from other requests", async () => {
    const server = await chartRepository(['1.0.0'], 'me:s3cret');
    const setup = { plugin: {}, operator: { 'cache-dir': testFolder() }, processEnv: { HOME: testFolder() } };
    expect(await pulledVersion({ repo: `http://me:s3cret@${server.host}` }, setup)).toBe('1.0.0');
    expect(await refusal(pulledVersion({ repo: server.url }, setup))).toContain('401');
    const message = await refusal(pulledVersion({ repo: `http://me:s3cret@${server.host}`, version: '9.0.0' }, setup));
    expect(message).toContain(`app/kustomization.yaml:2: cannot pull the chart demo 9.0.0 from ${server.url}:`);
    expect(message).not.toContain('s3cret');
  });

  it.skipIf(!installed('openssl'))('reads an OCI registry, with the logins that a request brings', async () => {
    const open = await ociRegistry('1.0.0');
    expect(await pulledVersion({ repo: open.repo, version: '' }, { processEnv: open.processEnv })).toBe('1.0.0');
    const { repo, host, processEnv } = await ociRegistry('1.0.0', 'me:s3cret');
    const setup = {
      plugin: {},
      operator: { 'cache-dir': testFolder() },
      processEnv: { ...processEnv, HOME: testFolder() },
    };
    const logins = Buffer.from(
      JSON.stringify({ auths: { [host]: { auth: basic('me:s3cret').slice(6) } }, credsStore: 'absent' }),
    );
    expect(await pulledVersion({ repo, logins }, setup)).toBe('1.0.0');
    expect(await refusal(pulledVersion({ repo }, setup))).toContain('cannot pull the chart');
  });

  it("obeys the operator's list, and takes no option or path for a name or repository", async () => {
    const server = await chartRepository(['1.0.0']);
    const repo = server.url;
    expect(await refusal(pulledVersion({ repo }, { operator: { 'allowed-remotes': ['git.test'] } }))).toContain(
      'not among',
    );
    for (const name of ['--help', '../demo', `${repo}/demo-1.0.0.tgz`]) {
      expect(await refusal(pulledVersion({ repo, name }))).toContain("is not a chart's name");
    }
    expect(await refusal(pulledVersion({ repo: `file://${testFolder()}` }))).toContain('is not a chart repository');
    expect(server.requests).toEqual([]);
  });
});
