apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: turnstone
  annotations:
    # HTTP/2 to the gateway, which gRPC needs and the other protocols accept. Controllers other than
    # ingress-nginx mostly take this from the Service's appProtocol.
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
