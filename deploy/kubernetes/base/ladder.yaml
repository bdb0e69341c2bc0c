apiVersion: apps/v1
kind: Deployment
metadata:
  name: ladder
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: ladder }
  template:
    metadata:
      labels: { app.kubernetes.io/component: ladder }
    spec:
      containers:
        - name: turnstone
          args:
            - serve
            - --services=ladder
            - --peer=player=http://player:8080
            - --peer=game=http://game:8080
            - --peer=event=http://event:8080
          resources:
            requests: { cpu: 50m, memory: 64Mi }
            limits: { memory: 256Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: ladder
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: ladder }
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: ladder
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: ladder }
