{{/*
The names of the sidecar's containers, each of which is one plugin to Argo CD. A stock server has one socket, on which
an Application that names the plugin must match too. So with `marked`, discovery gets a second one, as under serve.
*/}}
{{- define "kustard.plugins" -}}
kustard
{{- if and (eq .Values.sidecar.mode "stock") (eq (get .Values.settings "discovery" | toString) "marked") }} kustard-discovery{{ end }}
{{- end }}

{{/* Takes (list root name). plugin.yaml for a stock server. Without `discover`, a named plugin needs no match. */}}
{{- define "kustard.plugin" -}}
{{- $name := index . 1 -}}
{{- with index . 0 -}}
{{- $discovers := include "kustard.plugins" . | splitList " " | last | eq $name -}}
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: {{ $name }}
spec:
  init:
    command: [kustard, init]
  generate:
    command: [kustard, generate]
  {{- if and $discovers (ne (get .Values.settings "discovery" | toString) "off") }}
  discover:
    find:
      command: [kustard, discover]
  {{- end }}
  parameters:
    dynamic:
      command: [kustard, parameters]
  {{- if get .Values.settings "git-credentials" }}
  provideGitCreds: true
  {{- end }}
  {{- if get .Values.settings "enable-exec" }}
  preserveFileMode: true
  {{- end }}
{{- end }}
{{- end }}
