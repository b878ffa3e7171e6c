# One Application for each overlay of the shop. Use it instead of named.yaml and discovered.yaml.
# A folder of plain manifests among the overlays works too: kustard renders it as Argo CD would.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - git:
        repoURL: https://git.example/acme/kustard.git
        revision: HEAD
        directories:
          - path: examples/shop/overlays/*
  template:
    metadata:
      name: "shop-{{ .path.basename }}"
    spec:
      project: default
      destination:
        server: https://kubernetes.default.svc
        namespace: "shop-{{ .path.basename }}"
      syncPolicy:
        syncOptions:
          - CreateNamespace=true
      source:
        repoURL: https://git.example/acme/kustard.git
        targetRevision: HEAD
        path: "{{ .path.path }}"
        plugin:
          name: kustard
