apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: freecell
  labels:
    app.kubernetes.io/name: freecell
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: freecell
  minReplicas: 2
  maxReplicas: 64
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          averageUtilization: 70
