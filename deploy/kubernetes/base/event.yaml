apiVersion: apps/v1
kind: Deployment
metadata:
  name: event
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: event }
  template:
    metadata:
      labels: { app.kubernetes.io/component: event }
    spec:
      containers:
        - name: turnstone
          args:
            - serve
            - --services=event
            - --peer=player=http://player:8080
          resources:
            requests: { cpu: 50m, memory: 64Mi }
            limits: { memory: 512Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: event
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: event }
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: event
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: event }
