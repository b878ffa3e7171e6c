{{- if eq .Values.output "argo-cd-values" }}
repoServer:
  podAnnotations:
    {{- include "kustard.checksum" . | nindent 4 }}
  {{- if get .Values.settings "git-credentials" }}
  {{- include "kustard.askpass" . | nindent 2 }}
  {{- end }}
  extraContainers:
    - {{ include "kustard.sidecar" . | indent 6 | trim }}
  volumes:
    {{- include "kustard.sidecarVolumes" . | nindent 4 }}
{{- else if eq .Values.output "patch" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    metadata:
      annotations:
        {{- include "kustard.checksum" . | nindent 8 }}
    spec:
      containers:
        - name: argocd-repo-server
          {{- if get .Values.settings "git-credentials" }}
          {{- include "kustard.askpass" . | nindent 10 }}
          {{- end }}
        - {{ include "kustard.sidecar" . | indent 10 | trim }}
      volumes:
        {{- include "kustard.sidecarVolumes" . | nindent 8 }}
{{- end }}
