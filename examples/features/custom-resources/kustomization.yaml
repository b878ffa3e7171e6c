namePrefix: eu-
resources:
  - route.yaml
