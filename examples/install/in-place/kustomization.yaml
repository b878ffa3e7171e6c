# Puts kustard in kustomize's place for Applications with `kustomize: {version: kustard}`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - path: repo-server.yaml
    target:
      kind: Deployment
      name: argocd-repo-server
  - patch: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: argocd-cm
      data:
        kustomize.path.kustard: /kustard/bin/kustomize
    target:
      kind: ConfigMap
      name: argocd-cm
