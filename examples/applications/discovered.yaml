# Names no plugin. Discovery finds the annotation kustard/enabled: "true" in the overlay's kustomization.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop-staging
  namespace: argocd
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: shop-staging
  syncPolicy:
    syncOptions:
      - CreateNamespace=true
  source:
    repoURL: https://git.example/acme/kustard.git
    targetRevision: HEAD
    path: examples/shop/overlays/staging
