/** The apps that the tests with a real repo-server render. */
import { below, configMap, MARK, smallApp } from '../support/apps.js';

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - {name: web, image: "nginx:1.25", envFrom: [{configMapRef: {name: settings}}]}
      - {name: cache, image: "redis:7"}
`;

export const FILES = {
  ...below('plain', smallApp('plain')),
  ...below('marked', smallApp('marked', MARK)),
  ...below('team/base', smallApp('team')),
  'team/overlay/kustomization.yaml': 'namePrefix: a-\nresources: [../base]\n',
  'directory/map.yaml': configMap('directory'),
  'base/kustomization.yaml': 'resources: [web.yaml]\nconfigMapGenerator:\n- {name: settings, literals: [a=b]}\n',
  'base/web.yaml': DEPLOYMENT,
  'shop/kustomization.yaml': `resources: [../base]
namePrefix: old-
commonLabels: {team: a}
commonAnnotations: {owner: a}
images: [{name: redis, newName: mirror/redis, newTag: "6"}]
`,
  'shop/paused.yaml': 'apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {paused: true}\n',
  'extra/kustomization.yaml': 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [map.yaml]\n',
  'extra/map.yaml': configMap('extra'),
  'broken/kustomization.yaml': 'resources:\n- map.yaml\n- mpa.yaml\n',
  'broken/map.yaml': configMap('broken'),
  'empty/kustomization.yaml': 'resources: []\n',
  'linked/kustomization.yaml': `resources: [base, ${'é'.repeat(60)}.yaml]\n`,
  'linked/base': { link: '../base' },
  [`linked/${'é'.repeat(60)}.yaml`]: configMap('long'),
  'values/kustomization.yaml': 'resources: [values.yaml]\nconfigMapGenerator:\n- {name: env, envs: [a.env]}\n',
  'values/a.env': 'SAMPLE="Sample var"\nANSWER=yes\nMODE=0755\n',
  'values/values.yaml': `apiVersion: example.com/v1
kind: Values
metadata: {name: values}
spec: {text: "on", big: 9007199254740993, date: 2024-01-02, float: 1.0, exponent: "1e3", html: "<é&😀>", none: null}
`,
  ...below('variables', { ...smallApp(), 'map.yaml': configMap('variables', '${ARGOCD_APP_NAMESPACE}/${COLOUR}') }),
};

/** Every option of `spec.source.kustomize` that edits the kustomization. */
export const NATIVE_OPTIONS = {
  names: { namePrefix: 'new-', nameSuffix: '-eu', namespace: 'shop' },
  images: { images: ['nginx=registry.example/nginx:$ARGOCD_APP_REVISION_SHORT', 'redis=*:7.2'] },
  replicas: { replicas: [{ name: 'web', count: 3 }] },
  labels: { commonLabels: { team: 'b', app2: '$ARGOCD_APP_NAME' }, forceCommonLabels: true },
  'labels without selectors': { commonLabels: { tier: 'x' }, labelWithoutSelector: true, labelIncludeTemplates: true },
  annotations: {
    commonAnnotations: { owner: '$ARGOCD_APP_NAMESPACE' },
    forceCommonAnnotations: true,
    commonAnnotationsEnvsubst: true,
  },
  patches: {
    patches: [
      { path: 'paused.yaml' },
      { patch: '- {op: add, path: /spec/minReadySeconds, value: 5}', target: { kind: 'Deployment', name: 'web' } },
    ],
  },
  components: { components: ['../extra', '../absent'], ignoreMissingComponents: true },
};
