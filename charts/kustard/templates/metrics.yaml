{{- $metrics := .Values.metrics }}
{{- if and (ne .Values.sidecar.mode "serve") (or $metrics.podMonitor.enabled $metrics.alerts.enabled $metrics.networkPolicy.enabled) }}
{{- fail "There are no metrics without kustard serve. Set sidecar.mode to serve, or turn off what is enabled under metrics." }}
{{- end }}
{{- if eq .Values.output "manifests" }}
{{- if $metrics.podMonitor.enabled }}
{{- $targets := dict "kustard" $metrics.podLabels }}
{{- if .Values.preview.enabled }}
{{- $_ := set $targets "kustard-preview" (include "kustard.previewLabels" . | fromYaml) }}
{{- end }}
{{- range $name, $labels := $targets }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- include "kustard.metadata" (list $ $name $metrics.podMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- toYaml $labels | nindent 6 }}
  podMetricsEndpoints:
    - port: kustard-http
      path: /metrics
      interval: {{ $metrics.podMonitor.interval | quote }}
{{- end }}
{{- end }}
{{- if $metrics.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "kustard.metadata" (list . "kustard-metrics" dict) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- toYaml $metrics.podLabels | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        {{- toYaml $metrics.networkPolicy.from | nindent 8 }}
      ports:
        - port: {{ include "kustard.httpPort" . }}
{{- end }}
{{- end }}
