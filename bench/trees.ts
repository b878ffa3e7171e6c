/** The trees that are measured, as paths with their text. Each is built from its folder `overlay`. */

export type Tree = Record<string, string>;

export const OBJECTS_PER_SERVICE = 5;

function service(name: string): Tree {
  return {
    'kustomization.yaml': `resources:
- deployment.yaml
- service.yaml
- account.yaml
- ingress.yaml
configMapGenerator:
- name: ${name}-settings
  literals:
  - LOG_LEVEL=info
  - SERVICE=${name}
`,
    'deployment.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  labels:
    app: ${name}
spec:
  replicas: 1
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
    spec:
      serviceAccountName: ${name}
      containers:
      - name: main
        image: registry.example/app:1.0
        ports:
        - containerPort: 8080
        envFrom:
        - configMapRef:
            name: ${name}-settings
        env:
        - name: UPSTREAM
          value: "unset"
        resources:
          requests:
            cpu: 100m
            memory: 128Mi
`,
    'service.yaml': `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  selector:
    app: ${name}
  ports:
  - port: 80
    targetPort: 8080
`,
    'account.yaml': `apiVersion: v1
kind: ServiceAccount
metadata:
  name: ${name}
`,
    'ingress.yaml': `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ${name}
spec:
  rules:
  - host: ${name}.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service:
            name: ${name}
            port:
              number: 80
`,
  };
}

function below(folder: string, tree: Tree): [string, string][] {
  return Object.entries(tree).map(([path, text]) => [`${folder}/${path}`, text]);
}

function namesFor(objects: number): string[] {
  return Array.from({ length: objects / OBJECTS_PER_SERVICE }, (_, index) => `svc-${index}`);
}

function overlay(bases: readonly string[], tag: string, patches = '', more = ''): string {
  return `namespace: shop
namePrefix: prod-
resources:
${bases.map((base) => `- ../${base}\n`).join('')}images:
- name: registry.example/app
  newTag: "${tag}"
patches:
- target:
    kind: Deployment
  patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: any
    spec:
      replicas: 3
${patches}${more}`;
}

/** Small services, each a folder, under one overlay with a namespace, a prefix, an image and a patch. */
export function services(objects: number, tag = '2.0', patches = '', more = ''): Tree {
  const names = namesFor(objects);
  const folders = names.map((name) => `services/${name}`);
  return {
    ...Object.fromEntries(names.flatMap((name) => below(`services/${name}`, service(name)))),
    'overlay/kustomization.yaml': overlay(folders, tag, patches, more),
  };
}

/** The same, with one patch and one replacement for each service. */
export function patchedServices(objects: number): Tree {
  const patch = (name: string): string => `- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ${name}
    spec:
      minReadySeconds: 5
`;
  const replacement = (name: string): string => `- source: {kind: Service, name: ${name}}
  targets:
  - select: {kind: Deployment, name: ${name}}
    fieldPaths: ["spec.template.spec.containers.[name=main].env.[name=UPSTREAM].value"]
`;
  const names = namesFor(objects);
  return services(objects, '2.0', names.map(patch).join(''), `replacements:\n${names.map(replacement).join('')}`);
}

/** One service under many overlays, each with a prefix of its own. */
export function tenants(objects: number): Tree {
  const names = namesFor(objects);
  const tenant = (name: string): [string, string] => [
    `tenants/${name}/kustomization.yaml`,
    `namePrefix: ${name}-\nresources:\n- ../../base\n`,
  ];
  const folders = names.map((name) => `tenants/${name}`);
  return {
    ...Object.fromEntries([...below('base', service('web')), ...names.map(tenant)]),
    'overlay/kustomization.yaml': overlay(folders, '2.0'),
  };
}

/** The services' files as one file of about this many megabytes. */
export function oneFile(megabytes: number): Tree {
  const documents: string[] = [];
  for (let size = 0, index = 0; size < megabytes * 1e6; index++) {
    const { 'kustomization.yaml': _, ...files } = service(`svc-${index}`);
    const text = Object.values(files).join('---\n');
    size += text.length + 4;
    documents.push(text);
  }
  return {
    'base/all.yaml': documents.join('---\n'),
    'base/kustomization.yaml': 'resources:\n- all.yaml\n',
    'overlay/kustomization.yaml': overlay(['base'], '2.0'),
  };
}

const times = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join('');

function overConfigMap(data: string, fields: string): Tree {
  return {
    'overlay/map.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\ndata:\n${data}`,
    'overlay/kustomization.yaml': `resources:\n- map.yaml\n${fields}`,
  };
}

/** A replacement for each field of one embedded YAML text. */
export function embeddedFields(count: number): Tree {
  const replacement = (index: number): string =>
    `- sourceValue: new-${index}\n  targets: [{select: {kind: ConfigMap}, fieldPaths: [data.text.key${index}]}]\n`;
  const text = times(count, (index) => `    key${index}: old # the value of field ${index}\n`);
  return overConfigMap(`  text: |\n${text}`, `replacements:\n${times(count, replacement)}`);
}

/** One JSON patch that adds as many keys to a map as it has. */
export function jsonAdds(count: number): Tree {
  const adds = times(count, (index) => `    - {op: add, path: /data/new${index}, value: a}\n`);
  const data = times(count, (index) => `  key${index}: a\n`);
  return overConfigMap(data, `patches:\n- target: {kind: ConfigMap}\n  patch: |\n${adds}`);
}

/** The services, with a patch for each that selects by a set of labels. */
export function selectedServices(objects: number): Tree {
  const patch = (name: string): string =>
    `- target: {labelSelector: "app in (${name},other)"}\n  patch: "- {op: add, path: /spec/minReadySeconds, value: 5}"\n`;
  return services(objects, '2.0', namesFor(objects).map(patch).join(''));
}
