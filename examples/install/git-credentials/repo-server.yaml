apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        - name: argocd-repo-server
          # The socket's usual place is the repo-server's /tmp, which the sidecar must not see.
          env:
            - name: ARGOCD_ASK_PASS_SOCK
              value: /var/run/askpass/askpass.sock
          volumeMounts:
            - name: kustard-askpass
              mountPath: /var/run/askpass
        - name: kustard
          volumeMounts:
            - name: kustard-askpass
              mountPath: /var/run/askpass
      volumes:
        - name: kustard-askpass
          emptyDir: {}
