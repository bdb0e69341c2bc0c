# The chart's values from which scripts/render-manifests makes the objects in these folders.
kustomize: true

image:
  pullPolicy: "" # Kubernetes' default, which suits whichever tag an overlay sets.

httpRoute:
  parentRefs: [{ name: public, namespace: gateways, sectionName: https }]

# Any controller can serve the Ingress. These keep a site that is still behind ingress-nginx working when it is upgraded.
ingress:
  className: nginx
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: GRPC
    nginx.ingress.kubernetes.io/proxy-body-size: 2m
