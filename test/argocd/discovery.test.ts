import { expect, test } from 'vitest';
import { matches } from '../../src/argocd/plugin.js';
import { callFor } from './call.js';

const mark = (value: string) => `metadata:\n  annotations:\n    kustard/enabled: ${value}\n`;
const REQUESTED = { ARGOCD_APP_PARAMETERS: 'null' };

test.each([
  ['a plain kustomization', { 'app/kustomization.yaml': 'resources: []' }, {}, ['all']],
  ['one whose Application has a plugin section', { 'app/kustomization.yml': '' }, REQUESTED, ['requested', 'all']],
  ['a marked one', { 'app/Kustomization': mark('"true"') }, {}, ['marked', 'requested', 'all']],
  ['one marked false', { 'app/kustomization.yaml': mark('"false"') }, {}, ['all']],
  [
    'a marked one that is broken',
    { 'app/kustomization.yaml': `${mark('"true"')}a: [` },
    {},
    ['marked', 'requested', 'all'],
  ],
  [
    'a broken one with the mark in a comment',
    { 'app/kustomization.yaml': '# kustard/enabled: true\na: [' },
    {},
    ['all'],
  ],
  ['a chart', { 'app/Chart.yaml': '', 'app/sub/kustomization.yaml': mark('"true"') }, REQUESTED, []],
])('%s', (_, files, env, expected) => {
  const modes = ['marked', 'requested', 'all', 'off'] as const;
  expect(modes.filter((mode) => matches(callFor(files, env), mode))).toEqual(expected);
});
