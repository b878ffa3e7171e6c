{{/* What Argo CD gains, in the shape of the argo-cd chart's values. A part that gains nothing is null. */}}
{{- define "kustard.additions" -}}
{{- $sidecar := ne .Values.sidecar.mode "none" -}}
{{- $inPlace := (.Values.inPlace).mode | default "none" -}}
{{- $askpass := and $sidecar (get .Values.settings "git-credentials") -}}
{{- if and (not $sidecar) (eq $inPlace "none") -}}
{{- fail "With sidecar.mode none, the repo-server gains nothing. Set inPlace.mode to named or all." -}}
{{- end -}}
configs:
  params:
    {{- if .Values.smallUploads }}
    reposerver.plugin.tar.exclusions: .git
    reposerver.plugin.use.manifest.generate.paths: "true"
    {{- end }}
  cm:
    {{- if ne $inPlace "none" }}
    kustomize.path.kustard: /kustard/bin/kustomize
    {{- end }}
    {{- if eq $inPlace "all" }}
    kustomize.path.native: /usr/local/bin/kustomize
    {{- end }}
repoServer:
  podAnnotations:
    {{- include "kustard.checksum" . | nindent 4 }}
  env:
    {{- /* The askpass socket moves to where the sidecar can see it. */}}
    {{- if $askpass }}
    - name: ARGOCD_ASK_PASS_SOCK
      value: /var/run/askpass/askpass.sock
    {{- end }}
    {{- if .Values.smallUploads }}
    - name: ARGOCD_CMP_CHUNK_SIZE
      value: "65536"
    {{- end }}
    {{- if ne $inPlace "none" }}
    {{- include "kustard.keysEnv" . | nindent 4 }}
    {{- end }}
  volumeMounts:
    {{- if $askpass }}
    {{- include "kustard.askpassMount" . | nindent 4 }}
    {{- end }}
    {{- if ne $inPlace "none" }}
    - name: kustard-program
      mountPath: /kustard
      readOnly: true
    {{- include "kustard.keysMounts" . | nindent 4 }}
    {{- end }}
    {{- /* This folder comes first on PATH, and Argo CD's own kustomize stays in reach. */}}
    {{- if eq $inPlace "all" }}
    - name: kustard-program
      mountPath: /usr/local/sbin
      subPath: bin
      readOnly: true
    {{- end }}
  {{- if ne $inPlace "none" }}
  {{- include "kustard.settingsFrom" . | nindent 2 }}
  initContainers:
    - {{ include "kustard.initContainer" . | indent 6 | trim }}
  {{- end }}
  {{- if $sidecar }}
  extraContainers:
    {{- range $name := include "kustard.plugins" . | splitList " " }}
    - {{ include "kustard.sidecar" (list $ $name) | indent 6 | trim }}
    {{- end }}
  {{- end }}
  volumes:
    {{- if $sidecar }}
    {{- include "kustard.sidecarVolumes" . | nindent 4 }}
    {{- end }}
    {{- if ne $inPlace "none" }}
    - name: kustard-program
      emptyDir: {}
    {{- end }}
    {{- include "kustard.keysVolumes" . | nindent 4 }}
{{- end }}

{{- define "kustard.initContainer" -}}
name: kustard-copy
image: {{ include "kustard.image" . | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
command: [cp, -RLf, /opt/in-place/., /kustard]
{{- with .Values.inPlace.resources }}
resources:
  {{- toYaml . | nindent 2 }}
{{- end }}
securityContext:
  {{- toYaml .Values.securityContext | nindent 2 }}
volumeMounts:
  - name: kustard-program
    mountPath: /kustard
{{- end }}

{{/* A map without its empty entries, which would erase what Argo CD's own values or manifests have there. */}}
{{- define "kustard.filled" -}}
{{- $filled := dict -}}
{{- range $key, $value := . -}}
  {{- if $value }}{{ $_ := set $filled $key $value }}{{ end -}}
{{- end -}}
{{- toYaml $filled -}}
{{- end }}
