# Made by scripts/render-manifests from deploy/helm/turnstone.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: matchmaking
spec:
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
    - type: Pods
      pods:
        metric: { name: turnstone_queue_lag_seconds }
        target: { type: AverageValue, averageValue: "2" }
