# Made by scripts/render-manifests from deploy/helm/turnstone.
apiVersion: v1
kind: Service
metadata:
  name: bot
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: bot
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
    - { name: metrics, port: 9090, targetPort: metrics }
---
apiVersion: v1
kind: Service
metadata:
  name: event
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: event
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
    - { name: metrics, port: 9090, targetPort: metrics }
---
apiVersion: v1
kind: Service
metadata:
  name: game
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: game
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
    - { name: metrics, port: 9090, targetPort: metrics }
---
apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: gateway
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
    - { name: metrics, port: 9090, targetPort: metrics }
---
apiVersion: v1
kind: Service
metadata:
  name: ladder
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: ladder
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
    - { name: metrics, port: 9090, targetPort: metrics }
---
apiVersion: v1
kind: Service
metadata:
  name: matchmaking
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: matchmaking
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
    - { name: metrics, port: 9090, targetPort: metrics }
---
apiVersion: v1
kind: Service
metadata:
  name: player
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: player
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
    - { name: metrics, port: 9090, targetPort: metrics }
---
apiVersion: v1
kind: Service
metadata:
  name: tournament
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/component: tournament
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
    - { name: metrics, port: 9090, targetPort: metrics }
---
# The site's address, for a route, an Ingress or a port-forward.
apiVersion: v1
kind: Service
metadata:
  name: turnstone
spec:
  selector:
    app.kubernetes.io/component: gateway
  ports:
    - { name: grpc, port: 8080, targetPort: grpc, appProtocol: kubernetes.io/h2c }
