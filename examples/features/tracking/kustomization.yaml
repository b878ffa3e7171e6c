namePrefix: eu-
resources:
  - base
