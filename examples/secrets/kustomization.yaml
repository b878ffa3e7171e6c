resources:
  - deployment.yaml
generators:
  - secrets.yaml
