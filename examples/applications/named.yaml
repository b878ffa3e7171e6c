# Names the plugin. This is the form for production: if kustard is away, the refresh fails and nothing changes.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop-production
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: shop-production
  syncPolicy:
    syncOptions:
      - CreateNamespace=true
  source:
    repoURL: https://git.example/acme/kustard.git
    targetRevision: HEAD
    path: examples/shop/overlays/production
    plugin:
      name: kustard
