metadata:
  annotations:
    kustard/strict: "true"
    kustard/optional: patches[0], registry.example/proxy
resources:
  - ../ordinary-files
patches:
  - target: { kind: CronJob }
    patch: |
      - { op: add, path: /spec/timeZone, value: Etc/UTC }
images:
  - name: registry.example/proxy
    newTag: "2"
