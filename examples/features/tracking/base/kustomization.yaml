resources:
  - objects.yaml
replacements:
  - source: { kind: Service, name: database }
    targets:
      - select: { kind: ConfigMap }
        fieldPaths: [data.host]
