{{- if eq .Values.output "manifests" }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kustard.metadata" (list . "kustard-settings" dict) | nindent 2 }}
data:
  {{- include "kustard.variables" . | nindent 2 }}
{{- if eq .Values.sidecar.mode "stock" }}
{{- range $name := include "kustard.plugins" . | splitList " " }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kustard.metadata" (list $ (print $name "-plugin") dict) | nindent 2 }}
data:
  plugin.yaml: |
    {{- include "kustard.plugin" (list $ $name) | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
