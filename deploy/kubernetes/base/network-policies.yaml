# Made by scripts/render-manifests from deploy/helm/turnstone.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-by-default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: every-service
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: turnstone
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
      ports: [{ port: 9090 }]
  egress:
    - to:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
      ports: [{ port: 8080 }]
    # DNS, the stores, an OTLP collector and a mail server, wherever they are.
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53 }
        - { port: 5432 }
        - { port: 6379 }
        - { port: 6380 }
        - { port: 4317 }
        - { port: 465 }
        - { port: 587 }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bot
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: bot
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 8080 }]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway] }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: event
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: event
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 8080 }]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [game, gateway, ladder, player, tournament] }
  egress:
    - ports: [{ port: 80 }, { port: 443 }] # Webhooks.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: game
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: game
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 8080 }]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [bot, gateway, ladder, matchmaking, player, tournament] }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: gateway
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: gateway
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 8080 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ladder
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: ladder
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 8080 }]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [bot, game, gateway, matchmaking, player, tournament] }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchmaking
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: matchmaking
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 8080 }]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [bot, game, gateway, ladder, player] }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: player
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: player
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 8080 }]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [bot, event, game, gateway, ladder, matchmaking, tournament] }
  egress:
    - ports: [{ port: 443 }] # Web Push, and an OpenID Connect provider.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tournament
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: tournament
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 8080 }]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [game, gateway, ladder, player] }
