# Values that turn on every part of the chart but the trial stores.
image:
  repository: images.example.org/turnstone
  digest: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
  pullSecrets: [images]
secrets:
  name: site
  redisUrl: { name: cache, key: url }
  smtpUrl: { enabled: true }
  oidcClientSecret: { enabled: true }
settings:
  TURNSTONE_TRUSTED_PROXY: 192.0.2.0/28
  TURNSTONE_OIDC_ISSUER: https://id.example.org
  TURNSTONE_OIDC_CLIENT_ID: turnstone
  OTEL_BSP_MAX_QUEUE_SIZE: 1000000
dnsCacheSeconds: 60
services:
  gateway:
    autoscaling: { enabled: true, maxReplicas: 6 }
  game:
    replicas: 4
    databaseUrl: { name: games, key: url }
    settings: { TURNSTONE_DATABASE_CONNECTIONS: 8 }
  matchmaking:
    databaseUrl: { key: matchmaking-database-url }
    autoscaling: { queueLagSeconds: 2 }
pods:
  annotations: { example.org/owner: club }
  labels: { example.org/tier: games }
  nodeSelector: { kubernetes.io/os: linux }
  tolerations: [{ key: games, operator: Exists }]
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - { weight: 1, preference: { matchExpressions: [{ key: fast, operator: Exists }] } }
  priorityClassName: games
  volumes: [{ name: web, emptyDir: {} }]
  volumeMounts: [{ name: web, mountPath: /web }]
host: games.example.org
service: { type: LoadBalancer, port: 443, annotations: { example.org/scheme: public } }
httpRoute: { enabled: true, parentRefs: [{ name: public, namespace: gateways, sectionName: https }] }
ingress: { enabled: true, className: public }
tls: { enabled: true, secret: pods-tls, gateway: true }
authoritiesConfigMap: authorities
networkPolicy:
  gatewayFrom: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: gateways } } }]
  extraEgress: [{ to: [{ ipBlock: { cidr: 192.0.2.0/24 } }], ports: [{ port: 26379 }] }]
serviceMonitor: { enabled: true, labels: { release: prometheus } }
prometheusRule: { enabled: true, labels: { release: prometheus } }
backup: { enabled: true, keep: 2, storageClass: slow }
