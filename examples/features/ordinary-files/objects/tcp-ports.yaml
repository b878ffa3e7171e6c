apiVersion: v1
kind: ConfigMap
metadata:
  name: tcp-ports
data:
  5432: shop/database:5432
