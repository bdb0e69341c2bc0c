apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: turnstone

resources:
  - namespace.yaml
  - gateway.yaml
  - player.yaml
  - game.yaml
  - ladder.yaml
  - matchmaking.yaml
  - tournament.yaml
  - bot.yaml
  - event.yaml
  - network-policies.yaml

configMapGenerator:
  - name: turnstone
    literals:
      - TURNSTONE_LISTEN=0.0.0.0:8080
      - TURNSTONE_METRICS_LISTEN=0.0.0.0:9090
      - TURNSTONE_LOG_FORMAT=json
      - TURNSTONE_DATABASE_CONNECTIONS=5

patches:
  - path: every-pod.yaml
    target: { kind: Deployment }
  - path: pods-with-records.yaml
    target: { kind: Deployment, name: player|game|ladder|matchmaking|tournament|event }

images:
  - name: turnstone
    newTag: 0.1.0
