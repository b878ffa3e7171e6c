resources:
  - objects/*.yaml
images:
  - name: registry.example/shop
    newTag: 1.10
