apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: shop-${REGION}
spec:
  maxReplicas: ${MOST:=3}
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: shop }
