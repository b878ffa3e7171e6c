# This patch has four mistakes, for kustard check to find.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: "2"
  template:
    spec:
      containers:
        - name: web
          resouces:
            limits:
              memory: 256Mi
          env:
            - name: DEBUG
              value: false
          envFrom:
            - configMapRef:
                name: setings
