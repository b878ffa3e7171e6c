{{- define "kustard.labels" -}}
app.kubernetes.io/name: kustard
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service | quote }}
{{- end }}

{{/* Takes (list root name extraLabels). Names are fixed, because Argo CD's own release refers to them. */}}
{{- define "kustard.metadata" -}}
{{- $root := index . 0 -}}
name: {{ index . 1 }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- merge (dict) (index . 2) (include "kustard.labels" $root | fromYaml) | toYaml | nindent 2 }}
{{- end }}

{{- define "kustard.image" -}}
{{- $image := .Values.image -}}
{{- if $image.digest -}}
{{ $image.repository }}@{{ $image.digest }}
{{- else -}}
{{ $image.repository }}:{{ $image.tag | default .Chart.AppVersion }}
{{- end -}}
{{- end }}

{{- define "kustard.httpPort" -}}
{{ get .Values.settings "http-port" | default 8086 | int }}
{{- end }}

{{- define "kustard.cacheDir" -}}
{{ get .Values.settings "cache-dir" | default "/var/cache/kustard" }}
{{- end }}

{{/* The settings as variables. Helm reads numbers as floats, and would print a million as 1e+06. */}}
{{- define "kustard.variables" -}}
{{- $variables := dict -}}
{{- range $name, $value := .Values.settings -}}
  {{- if kindIs "slice" $value -}}
    {{- $value = join "," $value -}}
  {{- else if kindIs "float64" $value -}}
    {{- $value = int64 $value -}}
  {{- end -}}
  {{- if not (kindIs "invalid" $value) -}}
    {{- $_ := set $variables (printf "KUSTARD_%s" ($name | upper | replace "-" "_")) (toString $value) -}}
  {{- end -}}
{{- end -}}
{{- toYaml $variables -}}
{{- end }}

{{/* The variables that a container's mounts and probes depend on. They win over the ConfigMap's. */}}
{{- define "kustard.env" -}}
- name: KUSTARD_CACHE_DIR
  value: {{ include "kustard.cacheDir" . | quote }}
- name: KUSTARD_HTTP_HOST
  value: {{ get .Values.settings "http-host" | default "0.0.0.0" | quote }}
- name: KUSTARD_HTTP_PORT
  value: {{ include "kustard.httpPort" . | quote }}
{{- end }}

{{/* What a container that runs `kustard serve` needs. The pause lets traffic leave the pod before kustard does. */}}
{{- define "kustard.serving" -}}
args: [serve]
ports:
  - name: kustard-http
    containerPort: {{ include "kustard.httpPort" . }}
readinessProbe:
  httpGet:
    path: /readyz
    port: kustard-http
  periodSeconds: 5
  timeoutSeconds: 5
livenessProbe:
  httpGet:
    path: /healthz
    port: kustard-http
  periodSeconds: 20
  timeoutSeconds: 5
lifecycle:
  preStop:
    exec:
      command: [sleep, "5"]
{{- end }}

{{- define "kustard.previewLabels" -}}
app.kubernetes.io/name: kustard
app.kubernetes.io/component: preview
{{- end }}

{{/* A container that should have settings waits for them: allowed-remotes must not be missed. */}}
{{- define "kustard.settingsFrom" -}}
envFrom:
  - configMapRef:
      name: kustard-settings
      {{- if not .Values.settings }}
      optional: true
      {{- end }}
{{- end }}

{{/* Changes with the ConfigMaps, so that pods which carry it restart. */}}
{{- define "kustard.checksum" -}}
checksum/kustard: {{ print (include "kustard.variables" .) (include "kustard.plugin" (list . "kustard")) | sha256sum | quote }}
{{- end }}
