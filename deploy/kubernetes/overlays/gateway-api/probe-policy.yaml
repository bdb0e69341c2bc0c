# Made by scripts/render-manifests from deploy/helm/turnstone.
# Gateways check that the site answers at its own address.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway-probe
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: gateway
  policyTypes: [Egress]
  egress:
    - ports:
        - { port: 443 }
        - { port: 8443 }
        - { port: 10443 }
