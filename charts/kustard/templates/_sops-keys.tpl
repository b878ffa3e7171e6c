{{- define "kustard.keysFolder" -}}
{{ get .Values.settings "sops-keys" | default "/etc/kustard/sops-keys" | clean }}
{{- end }}

{{- define "kustard.keysEnv" -}}
{{- if .Values.sopsKeys }}
- name: KUSTARD_SOPS_KEYS
  value: {{ include "kustard.keysFolder" . | quote }}
{{- end }}
{{- end }}

{{/* Takes a project's name, which may be longer than a volume's and hold dots. */}}
{{- define "kustard.keysVolume" -}}
kustard-keys-{{ replace "." "-" . | trunc 40 }}-{{ sha256sum . | trunc 8 }}
{{- end }}

{{/* Each Secret is mounted whole, because the kubelet never updates a subPath. */}}
{{- define "kustard.keysMounts" -}}
{{- range $project, $_ := .Values.sopsKeys }}
- name: {{ include "kustard.keysVolume" $project }}
  mountPath: {{ printf "%s/%s" (include "kustard.keysFolder" $) $project | quote }}
  readOnly: true
{{- end }}
{{- end }}

{{/* Optional, so that one project's missing Secret does not keep the repo-server from starting. */}}
{{- define "kustard.keysVolumes" -}}
{{- range $project, $secret := .Values.sopsKeys }}
- name: {{ include "kustard.keysVolume" $project }}
  secret:
    secretName: {{ $secret | quote }}
    optional: true
{{- end }}
{{- end }}
