import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { documents, find, readYaml } from './deploy/manifests.js';

const kustard = (args, options = {}) =>
  execFileSync(process.execPath, [resolve('dist/kustard.cjs'), ...args], {
    encoding: 'utf8',
    stdio: 'pipe',
    ...options,
  });

const container = (deployment) => deployment.spec.template.spec.containers[0];
const variable = (deployment, name) => container(deployment).env.find((entry) => entry.name === name).value;

describe('the shop', () => {
  const build = (path) => kustard(['build', '--strict', `examples/shop/${path}`]);

  test.each([
    ['staging', 'staging-', 'Staging: no order is shipped'],
    ['production', 'prod-', 'Welcome to the shop'],
  ])('%s has the final name, unquoted settings and no local object', (overlay, prefix, greeting) => {
    const [settings, service, web, worker, ...rest] = documents(build(`overlays/${overlay}`));
    expect(settings.metadata.name).toMatch(new RegExp(`^${prefix}settings-\\w{10}$`));
    expect(variable(web, 'JOB_CONFIGMAP')).toBe(settings.metadata.name);
    expect(settings.data).toEqual({ GREETING: greeting, CURRENCY: 'EUR' });
    expect([service.kind, rest]).toEqual(['Service', []]);
    for (const deployment of [web, worker]) {
      expect(variable(deployment, 'OTEL_EXPORTER_OTLP_ENDPOINT')).toBe('http://collector.tracing:4317');
    }
  });

  test("production scales the storefront team's Deployment alone", () => {
    const objects = documents(build('overlays/production'));
    expect(find(objects, 'Deployment', 'prod-web').spec.replicas).toBe(3);
    expect(find(objects, 'Deployment', 'prod-worker').spec.replicas).toBeUndefined();
  });

  test('keeps quotes and key order', () => {
    const text = build('overlays/production');
    expect(text).toContain('GREETING: "Welcome to the shop"');
    expect(text).toMatch(/- name: web\n +image: "registry.example\/shop\/web:1.4.0"\n +ports:/);
  });
});

describe('the Applications', () => {
  const work = mkdtempSync(join(tmpdir(), 'kustard-examples-'));
  const checkout = join(work, '_cmp_server', 'checkout');
  cpSync('examples', join(checkout, 'examples'), { recursive: true });
  afterAll(() => rmSync(work, { recursive: true }));

  /** Runs a step of the plugin on an Application's source, as the stock server does. */
  function step(command, { path, plugin }) {
    const env = plugin ? { ARGOCD_APP_PARAMETERS: JSON.stringify(plugin.parameters ?? null) } : {};
    return kustard([command], { cwd: join(checkout, path), env });
  }

  function render(source) {
    expect(step('discover', source).trim()).not.toBe('');
    step('init', source);
    return documents(step('generate', source));
  }

  const namespaces = (objects) => [...new Set(objects.map((object) => object.metadata.namespace))];
  const specOf = (name) => readYaml(`examples/applications/${name}.yaml`).spec;

  test.each(['named', 'discovered', 'parameters'])('%s renders into its destination', (name) => {
    const { source, destination } = specOf(name);
    const objects = render(source);
    expect(objects).toHaveLength(4);
    expect(namespaces(objects)).toEqual([destination.namespace]);
  });

  test('parameters take effect', () => {
    const web = find(render(specOf('parameters').source), 'Deployment', 'demo-web');
    expect(container(web).image).toBe('registry.example/shop/web:1.5.0');
    expect(web.metadata.annotations['shop.example/purpose']).toBe('demo');
  });

  test('the ApplicationSet renders each overlay into its destination', () => {
    const { generators, template } = specOf('applicationset');
    const parent = dirname(generators[0].git.directories[0].path);
    const overlays = readdirSync(parent);
    expect(overlays).toEqual(['production', 'staging']);
    for (const overlay of overlays) {
      const fields = { basename: overlay, path: `${parent}/${overlay}` };
      const { spec } = JSON.parse(JSON.stringify(template).replace(/{{ \.path\.(\w+) }}/g, (_, key) => fields[key]));
      expect(namespaces(render(spec.source))).toEqual([spec.destination.namespace]);
    }
  });

  test("the manual's migrated source gives what its options say", () => {
    const blocks = readFileSync('docs/migrating.md', 'utf8').matchAll(/```yaml\n(source:.*?)```/gs);
    const [before, after] = [...blocks].map(([, block]) => documents(block)[0].source);
    const { namePrefix, images, commonAnnotations } = before.kustomize;
    const web = find(render(after), 'Deployment', `${namePrefix}web`);
    expect([container(web).image]).toEqual(images);
    expect(web.metadata.annotations).toMatchObject(commonAnnotations);
  });
});
