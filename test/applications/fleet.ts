import { demoChart } from '../support/chart-servers.js';
import { configMap, DEPLOYMENT } from '../support/cli.js';

/** A repository with every kind of source. */
export const FLEET = {
  'base/kustomization.yaml': `metadata:
  annotations: {kustard/substitute: "true"}
resources: [web.yaml]
configMapGenerator:
- {name: env, envs: [a.env], options: {disableNameSuffixHash: true}}
`,
  'base/web.yaml': DEPLOYMENT,
  'base/a.env': 'QUOTED="a"\nWHO=${WHO:=nobody}\n',
  'marked/kustomization.yaml': 'metadata: {annotations: {kustard/enabled: "true"}}\nresources: [../base]\n',
  'overridden/kustomization.yaml': 'resources: [../base]\n',
  'overridden/.argocd-source.yaml': 'kustomize: {namePrefix: all-, nameSuffix: -all}\n',
  'overridden/.argocd-source-shop.yaml': 'kustomize: {nameSuffix: -own}\n',
  'plain/a.yaml': configMap('a', 'data: {from: plain}\n'),
  'plain/below/b.yaml': configMap('b'),
  'other/a.yaml': configMap('a', '  namespace: shop\ndata: {from: other}\n'),
  ...demoChart('chart', '1.0.0', {
    'red.yaml': 'color: red\n',
    'crds/a.yaml': configMap('from-crds'),
    'note.txt': 'a,b\n',
  }),
  'values/b.yaml': 'order: b\n',
  'values/a/z.yaml': 'order: z\n',
  'values/c.yaml': 'order: c\nsize: {width: 7}\n',
  'umbrella/Chart.yaml':
    'apiVersion: v2\nname: umbrella\nversion: 1.0.0\ndependencies:\n- {name: demo, version: 1.0.0, repository: "file://../chart"}\n',
  'umbrella/values.yaml': 'demo: {color: green}\n',
};

export const CHART_SOURCES = {
  'a chart': { path: 'chart' },
  'values in their order': {
    path: 'chart',
    helm: {
      releaseName: 'own',
      namespace: 'there',
      skipCrds: true,
      valueFiles: ['red.yaml', '/values/c.yaml', 'missing.yaml'],
      ignoreMissingValueFiles: true,
      values: 'ignored: true',
      valuesObject: { size: { height: 8 } },
      parameters: [
        { name: 'list', value: '{a,b}' },
        { name: 'size.width', value: '9' },
        { name: 'n', value: '1', forceString: true },
        { name: 'who', value: '$ARGOCD_APP_NAME,x' },
      ],
      fileParameters: [{ name: 'note', path: 'note.txt' }],
    },
  },
  'a glob of values': { path: 'chart', helm: { valueFiles: ['../values/**/*.yaml'] } },
  'values from another source': [{ path: 'chart', helm: { valueFiles: ['$own/values/b.yaml'] } }, { ref: 'own' }],
  'a dependency in the repository': { path: 'umbrella' },
};
