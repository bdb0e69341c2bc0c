# Made by scripts/render-manifests from deploy/helm/turnstone.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: matchmaking
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: matchmaking }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
