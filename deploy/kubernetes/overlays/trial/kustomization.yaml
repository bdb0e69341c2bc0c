# Turnstone with one PostgreSQL and one Redis of its own, for trying it out.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: turnstone
resources:
  - ../../base
  - postgres.yaml
  - redis.yaml
