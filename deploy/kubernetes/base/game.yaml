apiVersion: apps/v1
kind: Deployment
metadata:
  name: game
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: game }
  template:
    metadata:
      labels: { app.kubernetes.io/component: game }
    spec:
      containers:
        - name: turnstone
          args:
            - serve
            - --services=game
            - --peer=player=http://player:8080
            - --peer=ladder=http://ladder:8080
            - --peer=matchmaking=http://matchmaking:8080
            - --peer=tournament=http://tournament:8080
            - --peer=event=http://event:8080
          resources:
            requests: { cpu: 250m, memory: 128Mi }
            limits: { memory: 512Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: game
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: game }
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: game
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: game }
