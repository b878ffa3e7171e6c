# What the chart renders. Only `manifests` can be installed. A chart cannot edit Argo CD's Deployment, so
# `helm template` can print what the repo-server needs instead:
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

# Any of kustard's settings, by its flag's name, for every way of running. For example:
#   discovery: "off"          # only Applications that name the plugin use it. Unquoted, YAML reads it as false
#   enable-helm: true
#   allowed-remotes: [github.com/acme/*]
#   max-file-size: 64Mi
#   git-credentials: true     # also shares the repo-server's askpass socket with the sidecar
settings: {}

# Makes the repo-server send less to every plugin: no .git, larger chunks, and only the folder that an Application's
# manifest-generate-paths annotation leads to. Recommended for large repositories, with discovery "off".
smallUploads: false

# For each Argo CD project, a Secret of yours with its SOPS keys. The preview service never gets them. For example:
#   payments: payments-sops-keys
sopsKeys: {}

# For all of kustard's containers. It meets the restricted pod security level.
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
  # none: no sidecar, for kustard in kustomize's place alone.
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

# kustard in kustomize's place: an init container copies it into the repo-server.
inPlace:
  # none: not installed.
  # named: for Applications with `kustomize: {version: kustard}`.
  # all: for every kustomize Application, but those with `kustomize: {version: native}`.
  mode: none
  # The init container's. Builds count towards the repo-server's own.
  resources:
    requests:
      cpu: 100m
      memory: 128Mi
    limits:
      cpu: "1"
      memory: 512Mi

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
