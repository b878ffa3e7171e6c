apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      initContainers:
        - name: kustard-copy
          image: registry.example/kustard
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
      containers:
        - name: argocd-repo-server
          # The sidecar component makes this ConfigMap. Without it every setting has its default.
          envFrom:
            - configMapRef:
                name: kustard-settings
                optional: true
          volumeMounts:
            - name: kustard-program
              mountPath: /kustard
              readOnly: true
      volumes:
        - name: kustard-program
          emptyDir: {}
