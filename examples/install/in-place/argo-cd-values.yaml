# Puts kustard in kustomize's place for Applications with `kustomize: {version: kustard}`. Pass the image with
# --set kustard.image=…. Helm replaces lists, so if your values have any of these four, join them by hand.
configs:
  cm:
    kustomize.path.kustard: /kustard/bin/kustomize
repoServer:
  initContainers:
    - name: kustard-copy
      image: '{{ required "set kustard.image" (.Values.kustard).image }}'
      imagePullPolicy: IfNotPresent
      command: [cp, -RLf, /opt/in-place/., /kustard]
      resources:
        requests:
          cpu: 100m
          memory: 128Mi
        limits:
          cpu: "1"
          memory: 512Mi
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
        seccompProfile:
          type: RuntimeDefault
      volumeMounts:
        - name: kustard-program
          mountPath: /kustard
  # The kustard chart makes this ConfigMap. Without it every setting has its default.
  envFrom:
    - configMapRef:
        name: kustard-settings
        optional: true
  volumeMounts:
    - name: kustard-program
      mountPath: /kustard
      readOnly: true
  volumes:
    # The first two are the sidecar's, so that this file can follow the sidecar's values.
    - name: kustard-tmp
      emptyDir: {}
    - name: kustard-cache
      emptyDir: {}
    - name: kustard-program
      emptyDir: {}
