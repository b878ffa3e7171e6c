{{- if eq .Values.output "manifests" }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kustard.metadata" (list . "kustard-settings" dict) | nindent 2 }}
data:
  {{- include "kustard.variables" . | nindent 2 }}
{{- if eq .Values.sidecar.mode "stock" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "kustard.metadata" (list . "kustard-plugin" dict) | nindent 2 }}
data:
  plugin.yaml: |
    {{- include "kustard.plugin" . | nindent 4 }}
{{- end }}
{{- end }}
