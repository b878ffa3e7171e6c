apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
metadata:
  annotations:
    # Discovery finds this overlay, so its Application need not name the plugin.
    kustard/enabled: "true"

namespace: shop-staging
namePrefix: staging-

resources:
  - ../../base

configMapGenerator:
  - name: settings
    behavior: merge
    envs:
      - settings.env

images:
  - name: registry.example/shop/web
    newTag: 1.5.0-rc.1
