# Lends kustard the credentials of an Application's repository, for remote bases on the same git host.
# List it after the sidecar component.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

configMapGenerator:
  - name: kustard-settings
    behavior: merge
    literals:
      - KUSTARD_GIT_CREDENTIALS=true

patches:
  - path: repo-server.yaml
    target:
      kind: Deployment
      name: argocd-repo-server
