# Adds kustard to the repo-server of Argo CD's plain manifests.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

# Patch KUSTARD_* settings into this ConfigMap. The hash in its name then restarts the repo-server.
configMapGenerator:
  - name: kustard-settings

patches:
  - path: repo-server.yaml
    target:
      kind: Deployment
      name: argocd-repo-server
