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
    matchLabels: { app.kubernetes.io/name: turnstone }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: 9090 }]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: turnstone }
      ports: [{ port: 8080 }]
    # DNS, PostgreSQL, Redis, Redis over TLS, an OTLP collector and a mail server, wherever they are.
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
  name: gateway
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: gateway }
  ingress:
    - ports: [{ port: 8080 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: player
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: player }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway, game, ladder, matchmaking, tournament, bot, event] }
      ports: [{ port: 8080 }]
  # An OpenID Connect provider.
  egress:
    - ports: [{ port: 443 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: game
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: game }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway, player, ladder, matchmaking, tournament, bot] }
      ports: [{ port: 8080 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: ladder
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: ladder }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway, player, game, matchmaking, tournament] }
      ports: [{ port: 8080 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: matchmaking
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: matchmaking }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway, player, game, ladder, bot] }
      ports: [{ port: 8080 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tournament
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: tournament }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway, player, game, ladder] }
      ports: [{ port: 8080 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: bot
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: bot }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway] }
      ports: [{ port: 8080 }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: event
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: event }
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [gateway, player, game, ladder, tournament] }
      ports: [{ port: 8080 }]
  # Webhooks.
  egress:
    - ports: [{ port: 80 }, { port: 443 }]
