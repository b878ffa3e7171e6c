apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  labels: { app: web }
  annotations: { example.com/Owner: team a }
  finalizers: [example.com/keep]
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 300
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  selector:
    matchLabels: { app: web }
    matchExpressions: [{ key: tier, operator: In, values: [front] }]
  template:
    metadata:
      labels: { app: web, tier: front }
    spec:
      serviceAccountName: web
      nodeSelector: { kubernetes.io/os: linux }
      hostAliases: [{ ip: 10.0.0.9, hostnames: [db.internal] }]
      dnsPolicy: None
      dnsConfig: { nameservers: [10.0.0.10], searches: [shop.svc], options: [{ name: ndots, value: "2" }] }
      securityContext:
        fsGroup: 2000
        seccompProfile: { type: Localhost, localhostProfile: web.json }
        sysctls: [{ name: net.core.somaxconn, value: "1024" }]
      tolerations:
        - { key: dedicated, operator: Equal, value: shop, effect: NoExecute, tolerationSeconds: 30 }
        - { operator: Exists }
      topologySpreadConstraints:
        - {
            maxSkew: 1,
            topologyKey: zone,
            whenUnsatisfiable: DoNotSchedule,
            labelSelector: { matchLabels: { app: web } },
          }
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{ matchExpressions: [{ key: zone, operator: In, values: [a] }] }]
          preferredDuringSchedulingIgnoredDuringExecution:
            - { weight: 10, preference: { matchExpressions: [{ key: ssd, operator: Exists }] } }
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - { weight: 50, podAffinityTerm: { topologyKey: zone, namespaces: [shop], labelSelector: {} } }
      initContainers:
        - { name: migrate, image: web:1, command: [migrate] }
        - { name: proxy, image: proxy:1, restartPolicy: Always, startupProbe: { grpc: { port: 9000 } } }
      containers:
        - name: web
          image: web:1
          imagePullPolicy: IfNotPresent
          ports: [{ name: http, containerPort: 8080, hostPort: 80 }, { name: dns, containerPort: 53, protocol: UDP }]
          env:
            - { name: MODE, value: live }
            - { name: LEVEL, valueFrom: { configMapKeyRef: { name: settings, key: level } } }
            - { name: POD, valueFrom: { fieldRef: { apiVersion: v1, fieldPath: metadata.name } } }
            - { name: CORES, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1m } } }
          envFrom: [{ prefix: APP_, configMapRef: { name: settings } }, { secretRef: { name: login } }]
          resources:
            requests: { cpu: 500m, memory: 64Mi }
            limits: { cpu: 0.5, memory: 1Gi, example.com/gpu: 1 }
          livenessProbe:
            { httpGet: { port: http, path: /, httpHeaders: [{ name: X-Probe, value: "1" }] }, periodSeconds: 5 }
          readinessProbe: { tcpSocket: { port: 8080 }, successThreshold: 2 }
          lifecycle: { postStart: { exec: { command: [warm] } }, preStop: { sleep: { seconds: 5 } } }
          securityContext: { runAsUser: 1000, allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          volumeMounts: [{ name: settings, mountPath: /etc/web, subPath: web }, { name: scratch, mountPath: /tmp }]
      volumes:
        - { name: settings, configMap: { name: settings, defaultMode: 420, items: [{ key: level, path: level }] } }
        - { name: scratch, emptyDir: { sizeLimit: 1Gi } }
        - { name: login, secret: { secretName: login } }
        - { name: logs, hostPath: { path: /var/log, type: Directory } }
        - { name: share, nfs: { server: nas, path: /share } }
        - { name: files, persistentVolumeClaim: { claimName: files } }
        - name: mixed
          projected:
            sources:
              - serviceAccountToken: { path: token, expirationSeconds: 3600 }
              - downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Retain, whenScaled: Delete }
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      containers: [{ name: db, image: db:1, volumeMounts: [{ name: data, mountPath: /data }] }]
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 10% } }
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      containers: [{ name: agent, image: agent:1, ports: [{ containerPort: 9100, hostPort: 9100 }] }]
---
apiVersion: batch/v1
kind: Job
metadata: { generateName: migrate- }
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 2
  backoffLimit: 3
  podFailurePolicy: { rules: [{ action: FailJob, onExitCodes: { operator: In, values: [42] } }] }
  template:
    spec: { restartPolicy: Never, containers: [{ name: migrate, image: web:1 }] }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: report }
spec:
  schedule: "*/15 2-4,22 ? JAN-jun mon"
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec: { restartPolicy: OnFailure, containers: [{ name: report, image: web:1 }] }
---
apiVersion: v1
kind: Pod
metadata: { name: debug }
spec: { containers: [{ name: shell, image: shell:1 }] }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 5
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 80 } } }
    - { type: External, external: { metric: { name: queue }, target: { type: Value, value: "30" } } }
  behavior: { scaleDown: { stabilizationWindowSeconds: 60, policies: [{ type: Pods, value: 1, periodSeconds: 60 }] } }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { minAvailable: 50%, selector: { matchLabels: { app: web } } }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data: { level: info }
binaryData: { logo.png: AAEC }
---
apiVersion: v1
kind: Secret
metadata: { name: login }
type: kubernetes.io/dockerconfigjson
data: { .dockerconfigjson: e30= }
stringData: { password: hunter2 }
