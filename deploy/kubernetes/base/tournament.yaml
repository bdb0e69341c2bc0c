apiVersion: apps/v1
kind: Deployment
metadata:
  name: tournament
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: tournament }
  template:
    metadata:
      labels: { app.kubernetes.io/component: tournament }
    spec:
      containers:
        - name: turnstone
          args:
            - serve
            - --services=tournament
            - --peer=player=http://player:8080
            - --peer=game=http://game:8080
            - --peer=ladder=http://ladder:8080
            - --peer=event=http://event:8080
          resources:
            requests: { cpu: 50m, memory: 64Mi }
            limits: { memory: 512Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: tournament
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: tournament }
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tournament
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: tournament }
