import { expect, test } from 'vitest';
import { generate } from '../../src/argocd/plugin.js';
import { diskTree } from '../../src/sources/trees/disk.js';
import { configMap } from '../support/cli.js';
import { testFolder } from '../support/host.js';
import { callFor, parameterVariable, render } from './call.js';

/** The app teams/shop/app, of which Argo CD uploaded teams/shop. */
function cut(kustomization: string, parameters = {}, more = {}) {
  const files = {
    'app/kustomization.yaml': kustomization,
    'base/kustomization.yaml': 'resources: [a.yaml]',
    'base/a.yaml': configMap('a'),
    ...more,
  };
  const env = { ARGOCD_APP_SOURCE_PATH: './teams/shop/app/', ...parameterVariable(parameters) };
  return callFor({}, env, { files: diskTree(testFolder(files)) });
}

test('what was uploaded builds, also by a path that leaves the upload and comes back', async () => {
  expect(await render(cut('resources: [../../../teams/shop/base]'))).toHaveLength(1);
});

test.each([
  ['resources: [../../../common/web]', 'common/web', '/common/web'],
  ['resources: [../..]', 'teams', '/teams'],
  ['components: [../../*/part]', 'teams/*/part', '/teams/*/part'],
  ['patches: [{path: ../../p.yaml}]', 'teams/p.yaml', '/teams/p.yaml'],
])('%s is refused, with the annotation that mends it', async (text, subject, entry) => {
  const { message, hint } = await generate(cut(text)).catch((error) => error);
  expect(message).toBe(
    `teams/shop/app/kustomization.yaml:1: ${subject} is outside the upload, which Argo CD cut down to teams/shop`,
  );
  expect(hint).toContain(`argocd.argoproj.io/manifest-generate-paths: "/teams/shop;${entry}"`);
});

test('an upload of the app alone is known too', async () => {
  const call = callFor(
    { 'kustomization.yaml': 'resources: [../base]' },
    { ARGOCD_APP_SOURCE_PATH: 'a/app' },
    { path: '.' },
  );
  await expect(generate(call)).rejects.toMatchObject({ hint: expect.stringContaining('".;/a/base"') });
});

test('ignoreMissingComponents drops what is missing, but not what was cut off', async () => {
  const withComponent = (path: string) =>
    cut('resources: [../base]', { components: [path], ignoreMissingComponents: 'true' }, { link: { link: '../x' } });
  for (const missing of ['../gone', '../../../../above-the-repository']) {
    expect(await render(withComponent(missing))).toHaveLength(1);
  }
  await expect(generate(withComponent('../../part'))).rejects.toThrow(
    'parameter components:1: teams/part is outside the upload',
  );
  await expect(generate(withComponent('../link'))).rejects.toThrow('the target of the symlink teams/shop/link');
});

test('an upload that is whole is left alone', async () => {
  const call = callFor({ 'app/kustomization.yaml': 'resources: [../../x]' }, { ARGOCD_APP_SOURCE_PATH: 'app' });
  await expect(generate(call)).rejects.toThrow('is outside the repository');
});
