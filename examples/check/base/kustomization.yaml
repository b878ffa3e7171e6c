resources:
  - deployment.yaml
configMapGenerator:
  - name: settings
    literals:
      - LOG_LEVEL=info
