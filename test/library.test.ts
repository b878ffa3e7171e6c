import { expect, it } from 'vitest';
import { build, check, diskTree, KustardError, memoryTree, showError } from '../src/index.js';
import { repository } from './support/git-server.js';
import { testFolder } from './support/host.js';
import { DATA_ONLY, encrypt, hasSops, KEY, ksops, secret } from './support/sops.js';

const MAP = 'kind: ConfigMap\nmetadata:\n  name: "${NAME:=a}"\n';

it('gives objects, text and warnings', async () => {
  const files = memoryTree({ 'kustomization.yaml': '\nbases: [map.yaml]', 'map.yaml': MAP });
  expect(await build({ files, settings: { substitute: true }, variables: { NAME: 'b' } })).toEqual({
    objects: [{ kind: 'ConfigMap', metadata: { name: 'b' } }],
    yaml: 'kind: ConfigMap\nmetadata:\n  name: "b"\n',
    warnings: [{ code: 'deprecated', message: expect.stringContaining('bases'), file: 'kustomization.yaml', line: 2 }],
  });
});

it('reads a folder on disk, and nothing above it', async () => {
  const files = diskTree('examples/shop');
  expect((await build({ files, path: 'overlays/production' })).objects).toHaveLength(4);
  const error = await build({ files: diskTree('examples/shop/overlays/production') }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(KustardError);
  expect(showError(error)).toMatch(/^kustomization.yaml:\d+: ..\/..\/base is outside the repository/);
});

it('fetches only when it is given an environment', async () => {
  const { folder } = repository(testFolder(), {
    'base/kustomization.yaml': 'resources: [map.yaml]',
    'base/map.yaml': MAP,
  });
  const files = memoryTree({ 'kustomization.yaml': `resources: ["file://${folder}//base"]` });
  await expect(build({ files })).rejects.toThrow('cannot fetch');
  expect((await build({ files, env: process.env, operator: { 'cache-dir': testFolder() } })).objects).toHaveLength(1);
});

it('decrypts only when it is given an environment', async ({ skip }) => {
  skip(!hasSops, 'needs sops and age');
  const encrypted = await encrypt('db.yaml', secret('db', '{password: hunter2}'), DATA_ONLY);
  const files = memoryTree({ ...ksops('files: [db.yaml]'), 'db.yaml': encrypted });
  await expect(build({ files })).rejects.toThrow('cannot decrypt');
  const { objects } = await build({ files, env: { PATH: process.env.PATH, SOPS_AGE_KEY: KEY.identity } });
  expect(objects).toMatchObject([{ stringData: { password: 'hunter2' } }]);
});

it('warns of a setting or a value that it does not know', async () => {
  const files = memoryTree({ 'kustomization.yaml': 'resources: []' });
  const { warnings } = await build({ files, settings: { stritc: true, repair: ['al'] }, operator: { strict: true } });
  expect(warnings.map(({ message }) => message)).toEqual([
    'the setting stritc is unknown here, and has no effect. Did you mean strict?',
    'the setting repair does not know "al". Did you mean all?',
    'the setting strict is unknown here, and has no effect.',
  ]);
});

it('turns Helm on with enable-alpha-plugins, as the command does', async () => {
  const files = memoryTree({ 'kustomization.yaml': 'helmCharts: [{name: a}]' });
  await expect(build({ files })).rejects.toThrow('not enabled');
  await expect(build({ files, operator: { 'enable-alpha-plugins': true } })).rejects.toThrow('cannot run helm');
});

it('checks a build', async () => {
  const files = memoryTree({ 'kustomization.yaml': 'resources: [a]', a: `apiVersion: v1\n${MAP}` });
  expect((await check({ files })).findings).toMatchObject([{ file: 'a', line: 4 }]);
});
