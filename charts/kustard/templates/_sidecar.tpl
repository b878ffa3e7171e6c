{{/* Takes (list root name). A sidecar container. The volumes plugins, var-files and ssh-known-hosts are Argo CD's. */}}
{{- define "kustard.sidecar" -}}
{{- $name := index . 1 -}}
{{- with index . 0 -}}
{{- $sidecar := .Values.sidecar -}}
{{- $stock := eq $sidecar.mode "stock" -}}
name: {{ $name }}
image: {{ include "kustard.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- if $stock }}
command: [tini, --, /var/run/argocd/argocd-cmp-server]
readinessProbe:
  exec:
    command: [test, -S, /home/argocd/cmp-server/plugins/{{ $name }}.sock]
  periodSeconds: 5
{{- else }}
{{ include "kustard.serving" . }}
{{- end }}
{{ include "kustard.settingsFrom" . }}
env:
  {{- include "kustard.env" . | nindent 2 }}
  - name: ARGOCD_GRPC_MAX_SIZE_MB
    valueFrom:
      configMapKeyRef:
        name: argocd-cmd-params-cm
        key: reposerver.grpc.max.size
        optional: true
  {{- /* The stock server's discovery is in its plugin.yaml too, so only the chart's setting may change it. */}}
  {{- if not $stock }}
  - name: KUSTARD_DISCOVERY
    valueFrom:
      configMapKeyRef:
        name: argocd-cmd-params-cm
        key: kustard.discovery
        optional: true
  {{- end }}
  {{- include "kustard.keysEnv" . | nindent 2 }}
  {{- with $sidecar.env }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
resources:
  {{- toYaml $sidecar.resources | nindent 2 }}
securityContext:
  {{- toYaml .Values.securityContext | nindent 2 }}
volumeMounts:
  - name: plugins
    mountPath: /home/argocd/cmp-server/plugins
  - name: var-files
    mountPath: /var/run/argocd
    readOnly: true
  - name: ssh-known-hosts
    mountPath: /app/config/ssh
  - name: {{ $name }}-tmp
    mountPath: /tmp
  - name: kustard-cache
    mountPath: {{ include "kustard.cacheDir" . | quote }}
  {{- if $stock }}
  - name: {{ $name }}-plugin
    mountPath: /home/argocd/cmp-server/config
  {{- end }}
  {{- if get .Values.settings "git-credentials" }}
  {{- include "kustard.askpassMount" . | nindent 2 }}
  {{- end }}
  {{- include "kustard.keysMounts" . | nindent 2 }}
  {{- with $sidecar.volumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "kustard.sidecarVolumes" -}}
{{- range $name := include "kustard.plugins" . | splitList " " }}
- name: {{ $name }}-tmp
  emptyDir: {}
{{- if eq $.Values.sidecar.mode "stock" }}
- name: {{ $name }}-plugin
  configMap:
    name: {{ $name }}-plugin
{{- end }}
{{- end }}
- name: kustard-cache
  emptyDir: {}
{{- if get .Values.settings "git-credentials" }}
- name: kustard-askpass
  emptyDir: {}
{{- end }}
{{- with .Values.sidecar.volumes }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "kustard.askpassMount" -}}
- name: kustard-askpass
  mountPath: /var/run/askpass
{{- end }}
