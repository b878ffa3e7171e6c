{{- if ne .Values.output "manifests" }}
{{- $additions := include "kustard.additions" . | fromYaml }}
{{- with $additions.Error }}{{ fail . }}{{ end }}
{{- $configs := include "kustard.filled" $additions.configs | fromYaml }}
{{- $repoServer := include "kustard.filled" $additions.repoServer | fromYaml }}
{{- if eq .Values.output "argo-cd-values" }}
{{ include "kustard.filled" (dict "configs" $configs "repoServer" $repoServer) }}
{{- else }}
{{- $own := merge (dict "name" "argocd-repo-server") (pick $repoServer "env" "envFrom" "volumeMounts") }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    metadata:
      annotations:
        {{- toYaml $repoServer.podAnnotations | nindent 8 }}
    spec:
      containers:
        {{- prepend ($repoServer.extraContainers | default list) $own | toYaml | nindent 8 }}
      {{- pick $repoServer "initContainers" "volumes" | toYaml | nindent 6 }}
{{- range $key, $data := $configs }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ get (dict "cm" "argocd-cm" "params" "argocd-cmd-params-cm") $key }}
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}
