# Parameters stand in for spec.source.kustomize, under the same names, and set kustard's own settings.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop-demo
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: shop-demo
  syncPolicy:
    syncOptions:
      - CreateNamespace=true
  source:
    repoURL: https://git.example/acme/kustard.git
    targetRevision: HEAD
    path: examples/shop/base
    plugin:
      name: kustard
      parameters:
        - name: namespace
          string: shop-demo
        - name: namePrefix
          string: demo-
        - name: images
          array:
            - registry.example/shop/web:1.5.0
        - name: commonAnnotations
          map:
            shop.example/purpose: demo
        - name: strict
          string: "true"
