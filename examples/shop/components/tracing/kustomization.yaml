apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

# A local object holds values for the build and never reaches the cluster.
configMapGenerator:
  - name: tracing
    literals:
      - endpoint=http://collector.tracing:4317
    options:
      disableNameSuffixHash: true
      annotations:
        config.kubernetes.io/local-config: "true"

replacements:
  - source:
      kind: ConfigMap
      name: tracing
      fieldPath: data.endpoint
    targets:
      - select:
          kind: Deployment
        fieldPaths:
          - spec.template.spec.containers.0.env.[name=OTEL_EXPORTER_OTLP_ENDPOINT].value
        options:
          create: true
