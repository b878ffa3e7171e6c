{{/* The sidecar container. The volumes plugins, var-files and ssh-known-hosts are Argo CD's. */}}
{{- define "kustard.sidecar" -}}
{{- $sidecar := .Values.sidecar -}}
{{- $stock := eq $sidecar.mode "stock" -}}
name: kustard
image: {{ include "kustard.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- if $stock }}
command: [tini, --, /var/run/argocd/argocd-cmp-server]
readinessProbe:
  exec:
    command: [test, -S, /home/argocd/cmp-server/plugins/kustard.sock]
  periodSeconds: 5
{{- else }}
{{ include "kustard.serving" . }}
{{- end }}
envFrom:
  - configMapRef:
      name: kustard-settings
      {{- /* A sidecar that should have settings waits for them: allowed-remotes must not be missed. */}}
      {{- if not .Values.settings }}
      optional: true
      {{- end }}
env:
  {{- include "kustard.env" . | nindent 2 }}
  - name: ARGOCD_GRPC_MAX_SIZE_MB
    valueFrom:
      configMapKeyRef:
        name: argocd-cmd-params-cm
        key: reposerver.grpc.max.size
        optional: true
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
  - name: kustard-tmp
    mountPath: /tmp
  - name: kustard-cache
    mountPath: {{ include "kustard.cacheDir" . | quote }}
  {{- if $stock }}
  - name: kustard-plugin
    mountPath: /home/argocd/cmp-server/config
  {{- end }}
  {{- if get .Values.settings "git-credentials" }}
  {{- include "kustard.askpassMount" . | nindent 2 }}
  {{- end }}
  {{- with $sidecar.volumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{- define "kustard.sidecarVolumes" -}}
- name: kustard-tmp
  emptyDir: {}
- name: kustard-cache
  emptyDir: {}
{{- if eq .Values.sidecar.mode "stock" }}
- name: kustard-plugin
  configMap:
    name: kustard-plugin
{{- end }}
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

{{/* What the repo-server's own container gains: its askpass socket moves to where the sidecar can see it. */}}
{{- define "kustard.askpass" -}}
env:
  - name: ARGOCD_ASK_PASS_SOCK
    value: /var/run/askpass/askpass.sock
volumeMounts:
  {{- include "kustard.askpassMount" . | nindent 2 }}
{{- end }}

{{/* Changes with the ConfigMaps, so that pods which carry it restart. */}}
{{- define "kustard.checksum" -}}
checksum/kustard: {{ print (include "kustard.variables" .) (include "kustard.plugin" .) | sha256sum | quote }}
{{- end }}
