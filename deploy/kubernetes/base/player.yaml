apiVersion: apps/v1
kind: Deployment
metadata:
  name: player
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/component: player }
  template:
    metadata:
      labels: { app.kubernetes.io/component: player }
    spec:
      containers:
        - name: turnstone
          args:
            - serve
            - --services=player
            - --peer=game=http://game:8080
            - --peer=ladder=http://ladder:8080
            - --peer=matchmaking=http://matchmaking:8080
            - --peer=tournament=http://tournament:8080
            - --peer=event=http://event:8080
          env:
            - name: TURNSTONE_SMTP_URL
              valueFrom:
                secretKeyRef: { name: turnstone, key: smtp-url, optional: true }
            - name: TURNSTONE_OIDC_CLIENT_SECRET
              valueFrom:
                secretKeyRef: { name: turnstone, key: oidc-client-secret, optional: true }
          resources:
            requests: { cpu: 250m, memory: 128Mi }
            limits: { memory: 256Mi }
---
apiVersion: v1
kind: Service
metadata:
  name: player
spec:
  clusterIP: None
  selector: { app.kubernetes.io/component: player }
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: player
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: player }
