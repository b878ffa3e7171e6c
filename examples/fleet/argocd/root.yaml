apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: root
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://git.example/acme/fleet.git
    path: apps
  destination:
    server: https://kubernetes.default.svc
    namespace: argocd
