apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchmaking
spec:
  # The autoscaler below owns `replicas`.
  selector:
    matchLabels: { app.kubernetes.io/component: matchmaking }
  template:
    metadata:
      labels: { app.kubernetes.io/component: matchmaking }
    spec:
      containers:
        - name: turnstone
          args:
            - serve
            - --services=matchmaking
            - --peer=player=http://player:8080
            - --peer=game=http://game:8080
            - --peer=ladder=http://ladder:8080
          resources:
            requests: { cpu: 200m, memory: 64Mi }
            limits: { memory: 256Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: matchmaking
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: matchmaking }
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: matchmaking
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: matchmaking }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: matchmaking
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: matchmaking }
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 70 }
