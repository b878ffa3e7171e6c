# Gives kustard every kustomize Application, but those with `kustomize: {version: native}`.
# List it after in-place/argo-cd-values.yaml.
configs:
  cm:
    kustomize.path.native: /usr/local/bin/kustomize
repoServer:
  volumeMounts:
    - name: kustard-program
      mountPath: /kustard
      readOnly: true
    # This folder comes first on PATH, and Argo CD's own kustomize stays in reach.
    - name: kustard-program
      mountPath: /usr/local/sbin
      subPath: bin
      readOnly: true
