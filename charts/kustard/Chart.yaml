apiVersion: v2
name: kustard
description: Settings, monitoring and a preview service for kustard, the Argo CD plugin that renders kustomizations
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
keywords:
  - argocd
  - gitops
  - kustomize
