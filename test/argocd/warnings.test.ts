import { afterEach, describe, expect, test, vi } from 'vitest';
import { readParameters, sentParameters } from '../../src/argocd/parameters.js';
import { announce, generate, parametersTab } from '../../src/argocd/plugin.js';
import { renderSource } from '../../src/argocd/render-source.js';
import { readSource } from '../../src/argocd/source/source.js';
import { fromValue } from '../../src/yaml/json.js';
import { DEPLOYMENT } from '../support/cli.js';
import { callFor, parameterVariable, render } from './call.js';

const app = (fields = '', more = {}) => ({
  'app/kustomization.yaml': `resources: [web.yaml]\n${fields}`,
  'app/web.yaml': DEPLOYMENT,
  ...more,
});
const messagesOf = async (call) => (await generate(call)).warnings.map(({ message, hint }) => `${message}. ${hint}`);

describe('the Parameters tab', () => {
  afterEach(() => vi.useRealTimers());

  test('opens with the warnings, which may be sent back', async () => {
    const files = app('commonLabels: {a: b}\nimages: [{name: ngnix, newTag: a}]');
    const [{ name, array }] = await parametersTab(callFor(files));
    expect([name, array]).toEqual([
      'warnings',
      [
        'app/kustomization.yaml:3: no container has the image ngnix. Did you mean nginx?',
        expect.stringContaining('deprecated'),
      ],
    ]);
    expect(await render(callFor(files, parameterVariable({ warnings: array })))).toHaveLength(1);
  });

  test('has none for a sound app, even one that needs variables that this call lacks', async () => {
    const call = callFor(app(), parameterVariable({ images: ['nginx:$ARGOCD_APP_REVISION'] }));
    expect(await parametersTab(call)).toEqual(announce(call));
  });

  test('shows twenty at most', async () => {
    const images = Array.from({ length: 25 }, (_, index) => `{name: a${index}, newTag: a}`);
    const [{ array }] = await parametersTab(callFor(app(`images: [${images}]`)));
    expect([array.length, array.at(-1)]).toEqual([21, 'And 5 more. kustard build prints them all.']);
  });

  test('comes for an app that does not build, and for one whose remote base never answers', async () => {
    const [broken, ...rest] = await parametersTab(callFor(app('resources: [gone]')));
    expect([broken.array, rest.length > 10]).toEqual([[expect.stringMatching(/^Not known/)], true]);
    vi.useFakeTimers();
    const host = { remotes: { open: () => new Promise(() => {}) } };
    const waiting = parametersTab(callFor(app('components: [https://example.invalid/a/b]'), {}, { host }));
    await vi.advanceTimersByTimeAsync(5000);
    expect((await waiting)[0].array).toEqual(['Not known: the build takes more than 5 seconds.']);
  });
});

describe('the images parameter', () => {
  const withImage = (image: string) =>
    callFor(app('images: [{name: nginx, newTag: live}]'), {
      ARGOCD_ENV_TAG: '2',
      ...parameterVariable({ images: [image] }),
    });

  test("reads the Application's variables", async () => {
    expect((await render(withImage('nginx:${ARGOCD_ENV_TAG}')))[0].spec.template.spec.containers[0].image).toBe(
      'nginx:2',
    );
  });

  test.each([
    ['nginx:$X', 'an empty tag'],
    ['nginx=a:$X@sha256:1', 'an empty tag'],
    ['nginx@$X', 'an empty digest'],
    ['nginx@sha256:$X', 'an empty digest'],
    ['nginx=$X', 'an empty name'],
    ['nginx=$X:1', 'an empty name'],
    ['$X=nginx:1', 'an empty name'],
    ['$X', 'an empty name'],
    ['nginx=$X/nginx:1', 'an empty name'],
    ['nginx=acme/$X:1', 'an empty name'],
    ['nginx:${X}-alpine', 'a tag that starts with -'],
  ])('refuses %s when X is not set', async (image, fault) => {
    await expect(generate(withImage(image))).rejects.toThrow(`has ${fault}`);
  });

  test('says how a variable of plugin.env is spelt', async () => {
    await expect(generate(withImage('nginx:${TAG}'))).rejects.toMatchObject({
      hint: expect.stringContaining('$ARGOCD_ENV_TAG'),
    });
    expect(await messagesOf(withImage('nginx:1.$TAG'))).toEqual([
      '$TAG is not set, and is taken as empty. Write $ARGOCD_ENV_TAG.',
    ]);
  });
});

describe('an override file', () => {
  const withOverride = (text: string, received: object[] = []) =>
    callFor(app('', { 'app/.argocd-source-shop.yaml': text }), {
      ARGOCD_APP_NAME: 'shop',
      ARGOCD_APP_PARAMETERS: JSON.stringify(received),
    });

  test.each([
    ['plugin: {name: kustard}', []],
    ['plugin: {parameters: []}', ["replaces the Application's whole plugin.parameters"]],
    ['plugin: {env: []}', ["replaces the Application's whole plugin.env"]],
    ['spec: {source: {}}\nplugin: {parameter: []}', ['ignores spec', 'Did you mean parameters?']],
  ])('%j', async (text, messages) => {
    expect(await messagesOf(withOverride(text))).toEqual(messages.map((message) => expect.stringContaining(message)));
  });

  test("is refused when Argo CD mixes the Application's parameter into it", async () => {
    const text = 'plugin: {parameters: [{name: components, array: [part]}]}';
    const call = withOverride(text, [{ name: 'components', string: 'eu-', array: ['part'] }]);
    await expect(generate(call)).rejects.toThrow('app/.argocd-source-shop.yaml:1: Argo CD has mixed');
  });
});

test('a kustomize section takes a marked app from the plugin, with a warning', async () => {
  const call = callFor(app('metadata: {annotations: {kustard/enabled: "true"}}'));
  const warningsFor = async (kustomize) => (await renderSource(readSource(fromValue({ kustomize })), call)).warnings;
  expect(await warningsFor({ namespace: 'a' })).toMatchObject([
    { message: expect.stringContaining('native kustomize') },
  ]);
  expect(await warningsFor({ version: 'kustard' })).toEqual([]);
});

test('validate fails a render that the cluster would refuse, in a plain folder too', async () => {
  const files = { 'app/web.yaml': DEPLOYMENT.replace('replicas', 'replica') };
  expect(await render(callFor(files))).toHaveLength(1);
  const env = { KUBE_VERSION: '1.31.0', ...parameterVariable({ validate: 'true' }) };
  await expect(generate(callFor(files, env))).rejects.toThrow('Kubernetes 1.31 would refuse');
});

test.each([['list-order, merge-keys'], [['list-order', 'merge-keys']]])('repair may be given as %j', (repair) => {
  expect(readParameters(sentParameters(new Map(Object.entries(parameterVariable({ repair }))))).settings).toEqual({
    repair: ['list-order', 'merge-keys'],
  });
});
