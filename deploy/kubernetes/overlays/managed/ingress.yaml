# Made by scripts/render-manifests from deploy/helm/turnstone.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: turnstone
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: GRPC
    nginx.ingress.kubernetes.io/proxy-body-size: 2m
spec:
  ingressClassName: nginx # yours
  tls:
    - hosts: [turnstone.example.org] # yours
      secretName: turnstone-tls
  rules:
    - host: turnstone.example.org # yours
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: turnstone
                port: { name: grpc }
