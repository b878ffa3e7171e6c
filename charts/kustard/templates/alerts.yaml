{{- $alerts := .Values.metrics.alerts }}
{{- if and (eq .Values.output "manifests") $alerts.enabled }}
{{- /* The sidecar's series only: a pull request that fails its preview should wake nobody. */}}
{{- $sidecar := printf "namespace=%q,container=\"kustard\"" .Release.Namespace }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "kustard.metadata" (list . "kustard" $alerts.labels) | nindent 2 }}
spec:
  groups:
    - name: kustard
      rules:
        - alert: KustardDown
          expr: |-
            absent(up{ {{- $sidecar -}} } == 1)
          for: 10m
          labels:
            severity: critical
          annotations:
            summary: No kustard sidecar answers.
            description: Check the repo-server's pods, and that a NetworkPolicy lets Prometheus reach kustard's port.
        - alert: KustardErrors
          expr: |-
            sum by (namespace, method) (rate(kustard_requests_total{ {{- $sidecar }},result="error"}[15m]))
              / sum by (namespace, method) (rate(kustard_requests_total{ {{- $sidecar -}} }[15m]))
              > {{ $alerts.errorRatio }}
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Many of kustard's requests fail.
            description: The sidecar's log names each application that fails, and why.
        - alert: KustardRefusing
          expr: |-
            sum by (namespace) (rate(kustard_requests_total{ {{- $sidecar }},result="refused"}[5m])) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: kustard keeps refusing requests.
            description: A limit was passed or the queue is full. The sidecar's log says which.
        - alert: KustardSlow
          expr: |-
            histogram_quantile(0.95,
              sum by (namespace, le) (rate(kustard_request_duration_seconds_bucket{ {{- $sidecar -}} }[15m])))
              > {{ $alerts.slowSeconds }}
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: kustard's slowest requests near Argo CD's deadline.
            description: Look at kustard_queue_length and kustard_archive_bytes, and for slow remote bases.
        - alert: KustardWorkersRestarting
          expr: |-
            sum by (namespace, pod) (increase(kustard_worker_restarts_total{ {{- $sidecar -}} }[30m])) > 5
          labels:
            severity: warning
          annotations:
            summary: kustard's workers keep being replaced.
            description: Builds run out of time or memory. The sidecar's log names the applications.
{{- end }}
