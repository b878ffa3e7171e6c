apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - deployment.yaml
  - service.yaml

components:
  - ../../components/tracing

configMapGenerator:
  - name: settings
    envs:
      - settings.env

# The shop starts export Jobs of its own, so it needs the real name of its ConfigMap.
# kustard writes the final name, with the overlay's prefix and the hash. kustomize writes "settings".
replacements:
  - source:
      kind: ConfigMap
      name: settings
      fieldPath: metadata.name
    targets:
      - select:
          kind: Deployment
          name: web
        fieldPaths:
          - spec.template.spec.containers.[name=web].env.[name=JOB_CONFIGMAP].value
