apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        # Listed so that it stays the first container.
        - name: argocd-repo-server
        - name: kustard
          image: registry.example/kustard
          imagePullPolicy: IfNotPresent
          args: [serve]
          envFrom:
            - configMapRef:
                name: kustard-settings
          env:
            - name: KUSTARD_CACHE_DIR
              value: /var/cache/kustard
            - name: KUSTARD_HTTP_HOST
              value: 0.0.0.0
            - name: KUSTARD_HTTP_PORT
              value: "8086"
            - name: ARGOCD_GRPC_MAX_SIZE_MB
              valueFrom:
                configMapKeyRef:
                  name: argocd-cmd-params-cm
                  key: reposerver.grpc.max.size
                  optional: true
            - name: KUSTARD_DISCOVERY
              valueFrom:
                configMapKeyRef:
                  name: argocd-cmd-params-cm
                  key: kustard.discovery
                  optional: true
          ports:
            - name: kustard-http
              containerPort: 8086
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
          # The pause lets traffic leave the pod before kustard does.
          lifecycle:
            preStop:
              exec:
                command: [sleep, "5"]
          # The CPU limit sets the number of workers.
          resources:
            requests:
              cpu: 100m
              memory: 256Mi
            limits:
              cpu: "2"
              memory: 3Gi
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
            - name: plugins
              mountPath: /home/argocd/cmp-server/plugins
            - name: var-files
              mountPath: /var/run/argocd
              readOnly: true
            - name: ssh-known-hosts
              mountPath: /app/config/ssh
            # Never the repo-server's own /tmp, which holds every repository's checkout.
            - name: kustard-tmp
              mountPath: /tmp
            - name: kustard-cache
              mountPath: /var/cache/kustard
      volumes:
        - name: kustard-tmp
          emptyDir: {}
        - name: kustard-cache
          emptyDir: {}
