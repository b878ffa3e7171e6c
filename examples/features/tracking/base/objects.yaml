apiVersion: v1
kind: Service
metadata:
  name: database
spec:
  ports:
    - port: 5432
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: connection
data:
  host: unset
