apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: shop-production
namePrefix: prod-

resources:
  - ../../base

patches:
  # kustomize refuses this selector, because the value has a slash.
  - target:
      kind: Deployment
      annotationSelector: shop.example/owner=teams/storefront
    patch: |-
      - op: add
        path: /spec/replicas
        value: 3
