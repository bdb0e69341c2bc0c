# Made by scripts/render-manifests from deploy/helm/turnstone.
# One route carries every protocol, since the Service asks for HTTP/2. A GRPCRoute would carry only gRPC.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: turnstone
spec:
  parentRefs:
    - name: public # yours
      namespace: gateways # yours
      sectionName: https # yours
  hostnames: [turnstone.example.org] # yours
  rules:
    - matches:
        - path: { type: PathPrefix, value: / }
      backendRefs:
        - { name: turnstone, port: 8080 }
      timeouts: { request: 0s }
