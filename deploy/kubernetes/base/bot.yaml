apiVersion: apps/v1
kind: Deployment
metadata:
  name: bot
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: bot }
  template:
    metadata:
      labels: { app.kubernetes.io/component: bot }
    spec:
      containers:
        - name: turnstone
          args:
            - serve
            - --services=bot
            - --peer=player=http://player:8080
            - --peer=game=http://game:8080
            - --peer=matchmaking=http://matchmaking:8080
          resources:
            requests: { cpu: 500m, memory: 64Mi }
            limits: { memory: 256Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: bot
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: bot }
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: bot
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: bot }
