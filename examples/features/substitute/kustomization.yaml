metadata:
  annotations:
    kustard/substitute: "true"
resources:
  - scaler.yaml
