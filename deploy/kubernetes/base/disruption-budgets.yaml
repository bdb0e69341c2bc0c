# Made by scripts/render-manifests from deploy/helm/turnstone.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bot
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: bot
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: event
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: event
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: game
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: game
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: gateway
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ladder
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: ladder
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchmaking
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: matchmaking
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: player
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: player
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tournament
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/component: tournament
