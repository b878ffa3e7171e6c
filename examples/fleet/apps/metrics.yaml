apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: metrics
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example/acme/platform.git
    path: metrics
  destination:
    server: https://kubernetes.default.svc
    namespace: metrics
