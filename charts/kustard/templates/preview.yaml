{{- $preview := .Values.preview }}
{{- if and (eq .Values.output "manifests") $preview.enabled }}
{{- if eq (empty $preview.token) (empty $preview.existingSecret) }}
{{- fail "The preview service needs one token. Set either preview.existingSecret or preview.token." }}
{{- end }}
{{- $labels := include "kustard.previewLabels" . | fromYaml }}
{{- $metadata := include "kustard.metadata" (list . "kustard-preview" $labels) }}
{{- if $preview.token }}
apiVersion: v1
kind: Secret
metadata:
  {{- $metadata | nindent 2 }}
data:
  token: {{ $preview.token | b64enc | quote }}
---
{{- end }}
apiVersion: v1
kind: Service
metadata:
  {{- $metadata | nindent 2 }}
spec:
  selector:
    {{- toYaml $labels | nindent 4 }}
  ports:
    - name: http
      port: 80
      targetPort: kustard-http
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- $metadata | nindent 2 }}
spec:
  replicas: {{ $preview.replicas }}
  selector:
    matchLabels:
      {{- toYaml $labels | nindent 6 }}
  template:
    metadata:
      labels:
        {{- toYaml $labels | nindent 8 }}
      annotations:
        {{- include "kustard.checksum" . | nindent 8 }}
        {{- with $preview.token }}
        checksum/token: {{ print $.Release.Namespace "/" . | sha256sum | quote }}
        {{- end }}
        {{- with $preview.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- range $field, $value := pick $preview "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- with $value }}
      {{ $field }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      containers:
        - name: preview
          image: {{ include "kustard.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          {{- include "kustard.serving" . | nindent 10 }}
          envFrom:
            - configMapRef:
                name: kustard-settings
          env:
            {{- include "kustard.env" . | nindent 12 }}
            - name: KUSTARD_PLUGIN_SOCKETS
              value: "false"
            - name: KUSTARD_API_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ $preview.existingSecret | default "kustard-preview" | quote }}
                  key: token
            {{- with $preview.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          resources:
            {{- toYaml $preview.resources | nindent 12 }}
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            - name: cache
              mountPath: {{ include "kustard.cacheDir" . | quote }}
            {{- with $preview.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: cache
          emptyDir: {}
        {{- with $preview.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
