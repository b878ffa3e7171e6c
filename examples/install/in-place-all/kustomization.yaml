# Gives kustard every kustomize Application, but those with `kustomize: {version: native}`.
# List it after the in-place component.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  # /usr/local/sbin comes first on PATH, and Argo CD's own kustomize stays in reach.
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
                volumeMounts:
                  - name: kustard-program
                    mountPath: /usr/local/sbin
                    subPath: bin
                    readOnly: true
    target:
      kind: Deployment
      name: argocd-repo-server
  - patch: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: argocd-cm
      data:
        kustomize.path.native: /usr/local/bin/kustomize
    target:
      kind: ConfigMap
      name: argocd-cm
