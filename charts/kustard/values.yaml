# What the chart renders. Only `manifests` can be installed. A chart cannot edit Argo CD's Deployment, so
# `helm template` can print the sidecar instead:
#   argo-cd-values  values for the official argo-cd chart
#   patch           a strategic merge patch for Argo CD's plain manifests
output: manifests

image:
  # No image is published. Build it from the Dockerfile and name it here.
  repository: registry.example/kustard
  # Empty is the chart's appVersion.
  tag: ""
  # Such as sha256:…. It wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent

# Any of kustard's settings, by its flag's name, for the sidecar and the preview service. For example:
#   discovery: marked         # or requested, all, "off" (in quotes, or YAML reads it as false)
#   enable-helm: true
#   allowed-remotes: [github.com/acme/*]
#   max-file-size: 64Mi
#   git-credentials: true     # also shares the repo-server's askpass socket with the sidecar
settings: {}

# For the sidecar and the preview service. It meets the restricted pod security level.
securityContext:
  runAsNonRoot: true
  runAsUser: 999
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities:
    drop: [ALL]
  seccompProfile:
    type: RuntimeDefault

sidecar:
  # serve: kustard is the server and stays warm.
  # stock: Argo CD's argocd-cmp-server starts kustard for each step. It has no metrics.
  mode: serve
  # The CPU limit sets the number of workers.
  resources:
    requests:
      cpu: 100m
      memory: 256Mi
    limits:
      cpu: "2"
      memory: 3Gi
  env: []
  volumeMounts: []
  volumes: []

metrics:
  # The labels of the repo-server's pods.
  podLabels:
    app.kubernetes.io/name: argocd-repo-server
  podMonitor:
    enabled: false
    interval: 30s
    labels: {}
  alerts:
    enabled: false
    labels: {}
    # The share of failed requests above which KustardErrors fires.
    errorRatio: 0.25
    # The 95th percentile above which KustardSlow fires. Argo CD gives up at 60.
    slowSeconds: 30
  # Argo CD's own NetworkPolicy shuts kustard's port, and this one opens it.
  # Leave it off where the repo-server has no policy: the first policy on a pod shuts all its other ports.
  networkPolicy:
    enabled: false
    from:
      - namespaceSelector: {}

# A Deployment of its own that answers POST /v1/render, for CI and pull-request bots.
preview:
  enabled: false
  # The bearer token: a Secret of yours with the key `token`, or the token itself.
  existingSecret: ""
  token: ""
  replicas: 1
  resources:
    requests:
      cpu: 100m
      memory: 256Mi
    limits:
      cpu: "2"
      memory: 3Gi
  env: []
  volumeMounts: []
  volumes: []
  imagePullSecrets: []
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
