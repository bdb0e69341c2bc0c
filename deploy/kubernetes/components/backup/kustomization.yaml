# Dumps PostgreSQL to a volume every night.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - backup.yaml
