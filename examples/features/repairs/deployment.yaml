apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      initContainers:
        - name: wait
          image: registry.example/wait-for-database:1
        - name: migrate
          image: registry.example/shop:1
      containers:
        - name: shop
          image: registry.example/shop:1
