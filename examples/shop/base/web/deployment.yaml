apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    shop.example/owner: teams/storefront
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        # kustard keeps this key order and these quotes. kustomize sorts the keys and picks its own quotes.
        - name: web
          image: "registry.example/shop/web:1.4.0"
          ports:
            - name: http
              containerPort: 8080
          envFrom:
            - configMapRef:
                name: settings
          env:
            - name: JOB_CONFIGMAP
              value: "set by a replacement"
