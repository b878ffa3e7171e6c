# Only Applications that name the plugin use it, and the others cost no upload. List it after the sidecar component.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

configMapGenerator:
  - name: kustard-settings
    behavior: merge
    literals:
      - KUSTARD_DISCOVERY=off
