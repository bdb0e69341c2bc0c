apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: gateway }
  template:
    metadata:
      labels: { app.kubernetes.io/component: gateway }
    spec:
      containers:
        - name: turnstone
          args:
            - serve
            - --services=gateway
            - --peer=player=http://player:8080
            - --peer=game=http://game:8080
            - --peer=ladder=http://ladder:8080
            - --peer=matchmaking=http://matchmaking:8080
            - --peer=tournament=http://tournament:8080
            - --peer=bot=http://bot:8080
            - --peer=event=http://event:8080
          resources:
            requests: { cpu: 250m, memory: 128Mi }
            limits: { memory: 1Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: gateway }
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: gateway }
---
# The site's address, for an Ingress or a port-forward.
apiVersion: v1
kind: Service
metadata:
  name: turnstone
spec:
  selector: { app.kubernetes.io/component: gateway }
  ports:
    - { name: grpc, port: 8080, targetPort: grpc, appProtocol: kubernetes.io/h2c }
