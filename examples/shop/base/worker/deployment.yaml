apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  annotations:
    shop.example/owner: teams/orders
spec:
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
    spec:
      containers:
        - name: worker
          image: "registry.example/shop/worker:1.4.0"
          env:
            - name: MAIL_SUBJECT
              value: "Your order {{ .Number }} is on its way"
