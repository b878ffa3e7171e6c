import { expect, onTestFinished, test } from 'vitest';
import { renderSource } from '../../../src/argocd/render-source.js';
import { readOverrideFiles, withOverrides } from '../../../src/argocd/source/overrides.js';
import { readSource } from '../../../src/argocd/source/source.js';
import { fromValue, toValue } from '../../../src/yaml/json.js';
import { configMap } from '../../support/cli.js';
import { repository } from '../../support/git-server.js';
import { testFolder } from '../../support/host.js';
import { ARGOCD_BIN, startRepoServer } from '../../support/repo-server.js';
import { callFor } from '../call.js';
import { FOLDERS } from './folders.js';

const KUSTOMIZE = {
  namePrefix: 'p-',
  commonAnnotations: { a: '1' },
  patches: [{ target: { name: 'a' }, patch: '[{"op": "add", "path": "/x", "value": 1}]' }],
};
const OVERRIDES = [
  'kustomize: {namePrefix: null, commonAnnotations: {a: null, c: "3"}}',
  'kustomize: {patches: [{patch: "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}, z: 1}"}]}',
  'kustomize: {patches: [], nameprefix: q-}',
  'kustomize: {commonAnnotations: {a: yes}}',
  'plugin: {}',
  '',
];

const APPS = [
  ...Object.values(FOLDERS).map(([files, directory]) => [
    { ...files, '.argocd-source.yaml': JSON.stringify({ directory }) },
    {},
  ]),
  ...OVERRIDES.map((text) => [
    {
      'kustomization.yaml': 'resources: [a.yaml]',
      'a.yaml': `${configMap('a')}---\n${configMap('b')}`,
      '.argocd-source.yaml': text,
    },
    { kustomize: KUSTOMIZE },
  ]),
];

test.runIf(ARGOCD_BIN)(
  'plain directories and override files give what a repo-server gives (needs ARGOCD_BIN)',
  async () => {
    const files = Object.fromEntries(
      APPS.flatMap(([own], index) => Object.entries(own).map(([name, text]) => [`${index}/${name}`, text])),
    );
    const repoURL = `file://${repository(testFolder(), files).folder}`;
    const server = await startRepoServer(testFolder());
    onTestFinished(() => server.stop());
    for (const [index, [own, sections]] of APPS.entries()) {
      const call = callFor(files, {}, { path: String(index) });
      const ours = async () => {
        const source = withOverrides(readSource(fromValue(sections)), readOverrideFiles(call.files, call.path, 'shop'));
        return (await renderSource(source, call)).objects.map(({ doc }) => toValue(doc));
      };
      const theirs = server.generate({ repoURL, path: call.path, ...sections }).then(({ objects }) => objects);
      const outcomes = await Promise.all([ours(), theirs].map((objects) => objects.catch(() => 'refused')));
      expect(outcomes[0], JSON.stringify(own)).toEqual(outcomes[1]);
    }
  },
  120_000,
);
