import { expect, test } from 'vitest';
import { configMap, DEPLOYMENT } from '../support/cli.js';
import { review, under } from './support.js';

const BASE = under('base', { 'kustomization.yaml': 'resources: [web.yaml]\n', 'web.yaml': DEPLOYMENT });
const overlays = (count, rest = (_) => '') =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `apps/${n}/kustomization.yaml`,
      `resources: [../../base]\nnamePrefix: p${n}-\n${rest(n)}`,
    ]),
  );

test('opens with a table, and shows a change once with the apps that share it', async () => {
  const result = await review(
    { ...BASE, ...overlays(5) },
    { 'base/web.yaml': DEPLOYMENT.replace('replicas: 1', 'replicas: 2') },
    { paths: ['apps'] },
  );
  const text = result.markdown({ sourceUrl: 'https://git.example/blob/1/' });
  expect(text.split('\n').slice(2, 5)).toEqual([
    '| Kustomizations | Result | Objects |',
    '| --- | --- | --- |',
    '| 5 in `apps/` | 1 changed | `Deployment/p0-web`, `Deployment/p1-web` and 3 more |',
  ]);
  expect(text.match(/^[-+] +\d$/gm)).toEqual(['- 1', '+ 2']);
  expect(text).toContain('in 5 apps<br>from [`base/web.yaml:6`](<https://git.example/blob/1/base/web.yaml#L6>)');
  expect(text).toContain('- `apps/4`');
});

test("each app's own hash does not keep a change from being shared", async () => {
  const generator = (value) => `configMapGenerator: [{name: a, literals: [shared=${value}]}]\n`;
  const files = {
    'base/kustomization.yaml': generator('old'),
    ...overlays(4, (n) => `configMapGenerator: [{name: a, behavior: merge, literals: [n=${n}]}]\n`),
  };
  const text = (await review(files, { 'base/kustomization.yaml': generator('new') })).markdown();
  expect(text.match(/^@@.*/gm)).toEqual(['@@ metadata.name @@  new hash', '@@ data.shared @@']);
});

test('what breaks or would be pruned comes first, and what was broken before is folded away', async () => {
  const files = { ...BASE, ...overlays(3), 'zoo/kustomization.yaml': 'resources: [gone]\n' };
  const changes = {
    'apps/0/kustomization.yaml': 'resources: [../../base]\nnamePrefix: p0-\nreplicas: [{name: web, count: 2}]',
    'apps/1': null,
    'apps/2/kustomization.yaml': 'resources: [no]',
  };
  const text = (await review(files, changes)).markdown();
  expect(text).toContain('> This change breaks 1 app. 1 object would be pruned.');
  expect(text.match(/^### .*/gm)).toEqual([
    '### Newly broken',
    '### Would be pruned',
    '### Changed',
    '### Still broken',
  ]);
});

test('names the apps once for all that they lose or gain, and a cause once for all its places', async () => {
  const objects = (...names) => names.map((name) => configMap(name)).join('---\n');
  const files = {
    ...BASE,
    ...Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`${name}/kustomization.yaml`, 'resources: [../base]'])),
    'base/web.yaml': objects('one', 'two'),
    'y/kustomization.yaml': 'resources: [gone]',
    'z/kustomization.yaml': 'resources: [gone]',
  };
  const text = (await review(files, { 'base/web.yaml': objects('three', 'four') })).markdown();
  expect(text).toContain('In 5 apps<br>from `base/web.yaml`\n\n- **`ConfigMap/one`**\n- **`ConfigMap/two`**\n');
  expect(text).toContain('**`ConfigMap/three`** added in the same 5 apps');
  expect(text).toContain('<summary>1 cause</summary>');
});

test('fits its limit, and says what it left out', async () => {
  const many = (value) =>
    Array.from({ length: 300 }, (_, n) =>
      configMap(`c${n}`, `data: {a: ${JSON.stringify(`${value} ${n} ${'x'.repeat(n * 3)}\n`.repeat(20))}}\n`),
    ).join('---\n');
  const result = await review({ ...BASE, 'base/web.yaml': many('old') }, { 'base/web.yaml': many('new') });
  for (const maxLength of [undefined, 2000, 10_000]) {
    const text = result.markdown({ maxLength });
    expect(text.length).toBeLessThanOrEqual(maxLength ?? 65_536);
    expect(text).toMatch(/\*\*Left out to fit [\d,]+ characters:\*\* \d+ of 300 entries under "Changed"/);
    expect(text.match(/^```/gm).length % 2).toBe(0);
  }
  expect(result.markdown()).toMatch(/^… \d+ more lines left out$/m);
  expect(result.markdown({ maxLength: 10_000_000 })).not.toMatch(/left out/i);
});

test("a repository's text stays inside code", async () => {
  const text = '@team | <img src=x> `` [a](b) </details>';
  const folder = `x ${text.replace('/', '')}\n# b`;
  const object = (value) =>
    configMap(JSON.stringify(text), `data: ${JSON.stringify({ [text]: `${value}\n\`\`\`\n${text}\n` })}\n`);
  const files = under(folder, { 'kustomization.yaml': 'resources: [a.yaml]\n', 'a.yaml': object('old') });
  const changes = {
    [`${folder}/a.yaml`]: object('new'),
    [`${folder}2/kustomization.yaml`]: JSON.stringify({ resources: [text] }),
  };
  const markdown = (await review(files, changes)).markdown({ sourceUrl: 'https://git.example' });
  const prose = markdown.replace(/^(`{3,})\w+\n[\s\S]*?\n\1$/gm, '').replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
  expect(markdown).toContain('@team');
  expect(prose).not.toMatch(/@team|<img|\[a\]|# b|`/);
  expect(markdown.match(/^\|.*/gm).map((row) => row.split('|').length)).toEqual([5, 5, 5, 5]);
});
