# Also scales matchmaking on how long tickets wait for a replica to try them. The wait for an opponent
# is left out, since no number of replicas shortens it. This needs an adapter, such as
# prometheus-adapter, that serves turnstone_queue_lag_seconds as a metric of the pods.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: metrics.yaml
    target: { kind: HorizontalPodAutoscaler, name: matchmaking }
