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
        repoURL: https://git.example/acme/fleet.git
        revision: HEAD
        files:
          - path: sites/*.yaml
  template:
    metadata:
      name: "shop-{{ .site }}"
    spec:
      project: default
      source:
        repoURL: https://git.example/acme/fleet.git
        path: "shop/{{ .stage }}"
        kustomize:
          images: ["shop:{{ .version }}"]
      destination:
        name: "{{ .site }}"
        namespace: shop
