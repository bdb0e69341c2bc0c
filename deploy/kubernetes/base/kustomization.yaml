apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: turnstone

resources:
  - namespace.yaml
  - deployments.yaml
  - services.yaml
  - disruption-budgets.yaml
  - autoscalers.yaml
  - network-policies.yaml

configMapGenerator:
  - name: turnstone
    envs: [settings.env]

configurations:
  - name-references.yaml
