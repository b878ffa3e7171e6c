apiVersion: v1
kind: Namespace
metadata: { name: shop }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: shop }
spec: { hard: { requests.cpu: "4", pods: 20, count/jobs.batch: 5 } }
---
apiVersion: v1
kind: LimitRange
metadata: { name: shop }
spec: { limits: [{ type: Container, default: { cpu: 500m }, min: { cpu: 10m }, max: { cpu: "2" } }] }
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: files }
spec: { accessModes: [ReadWriteMany], storageClassName: fast, resources: { requests: { storage: 5Gi } } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: files }
spec:
  { accessModes: [ReadWriteMany], capacity: { storage: 5Gi }, csi: { driver: nfs.example.com, volumeHandle: files } }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: fast }
provisioner: nfs.example.com
reclaimPolicy: Retain
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: high }
value: 1000
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: "shop:Reader" }
rules: [{ apiGroups: [""], resources: [pods], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: metrics }
rules: [{ nonResourceURLs: [/metrics], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: metrics }
roleRef: { kind: ClusterRole, name: metrics }
subjects:
  - { kind: ServiceAccount, name: web, namespace: shop }
  - { kind: Group, name: "system:monitoring", apiGroup: rbac.authorization.k8s.io }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: widgets }
webhooks:
  - name: widgets.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    timeoutSeconds: 5
    clientConfig: { service: { name: web, namespace: shop, path: /validate, port: 80 } }
    rules: [{ apiGroups: [example.com], apiVersions: ["*"], operations: [CREATE], resources: [widgets] }]
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: { name: v1.metrics.example.com }
spec:
  {
    group: metrics.example.com,
    version: v1,
    groupPriorityMinimum: 100,
    versionPriority: 10,
    service: { name: web, namespace: shop },
  }
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: { name: few-replicas }
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments] }]
  validations: [{ expression: object.spec.replicas < 10 }]
