apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

# Both use the tracing component. kustomize stops here, because each brings a copy of its local ConfigMap.
resources:
  - web
  - worker
