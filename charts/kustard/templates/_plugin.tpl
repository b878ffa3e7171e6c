{{/* plugin.yaml for the stock server. Without `discover`, an Application that names the plugin needs no match. */}}
{{- define "kustard.plugin" -}}
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: kustard
spec:
  init:
    command: [kustard, init]
  generate:
    command: [kustard, generate]
  {{- if ne (get .Values.settings "discovery" | toString) "off" }}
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
