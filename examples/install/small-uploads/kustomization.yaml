# Makes the repo-server send less to every plugin.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - patch: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: argocd-cmd-params-cm
      data:
        reposerver.plugin.tar.exclusions: .git
        reposerver.plugin.use.manifest.generate.paths: "true"
    target:
      kind: ConfigMap
      name: argocd-cmd-params-cm
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: argocd-repo-server
      spec:
        template:
          spec:
            containers:
              - name: argocd-repo-server
                env:
                  - name: ARGOCD_CMP_CHUNK_SIZE
                    value: "65536"
    target:
      kind: Deployment
      name: argocd-repo-server
