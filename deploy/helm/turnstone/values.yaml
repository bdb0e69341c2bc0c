# docs/kubernetes.md explains these. values.schema.json refuses any other.

# The start of every object's name. Without it, the release's name.
fullnameOverride: ""

image:
  repository: turnstone
  tag: "" # Without it, the chart's appVersion.
  digest: "" # sha256:..., which wins over the tag.
  pullPolicy: IfNotPresent
  pullSecrets: [] # Names of Secrets.

# The chart makes no Secret. Each entry may have a `name` of its own, for a key in another Secret.
secrets:
  name: "" # Without it, the release's name.
  clusterSecret: { key: cluster-secret }
  databaseUrl: { key: database-url }
  redisUrl: { key: redis-url }
  smtpUrl: { enabled: false, key: smtp-url }
  oidcClientSecret: { enabled: false, key: oidc-client-secret }
  postgresPassword: { key: postgres-password } # Only for the trial PostgreSQL.

# Variables for every service, from the table of settings in docs/operations.md.
settings:
  TURNSTONE_DATABASE_CONNECTIONS: 5
  TURNSTONE_LOG_FORMAT: json

# The longest that the cluster's DNS caches, taken together, keep an answer. A pod that is told to stop serves on
# until they have all forgotten it, and a new pod counts as available once they all know it.
dnsCacheSeconds: 30

# Each service also takes `settings`, and each that keeps records a `databaseUrl: { name, key }` of its own.
# `autoscaling` fits any of them, and takes the place of `replicas`.
services:
  gateway:
    replicas: 2
    resources: { requests: { cpu: 250m, memory: 128Mi }, limits: { memory: 1Gi } }
  player:
    replicas: 2
    resources: { requests: { cpu: 250m, memory: 128Mi }, limits: { memory: 256Mi } }
  game:
    replicas: 2
    resources: { requests: { cpu: 250m, memory: 128Mi }, limits: { memory: 512Mi } }
  ladder:
    replicas: 2
    resources: { requests: { cpu: 50m, memory: 64Mi }, limits: { memory: 256Mi } }
  matchmaking:
    replicas: 2
    resources: { requests: { cpu: 200m, memory: 64Mi }, limits: { memory: 256Mi } }
    # Add `queueLagSeconds: 2` to scale on turnstone_queue_lag_seconds too, which needs a metrics adapter.
    autoscaling: { enabled: true, maxReplicas: 8, cpuPercent: 70 }
  tournament:
    replicas: 2
    resources: { requests: { cpu: 50m, memory: 64Mi }, limits: { memory: 512Mi } }
  bot:
    replicas: 2
    resources: { requests: { cpu: 500m, memory: 64Mi }, limits: { memory: 256Mi } }
  event:
    replicas: 2
    resources: { requests: { cpu: 50m, memory: 64Mi }, limits: { memory: 512Mi } }

# For the pods of the services and of the backup, as in a pod's spec.
pods:
  annotations: {}
  labels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  volumes: []
  volumeMounts: []

# The site's host name, for the route or the Ingress. TURNSTONE_PUBLIC_URL defaults to https://HOST.
host: ""

# The Service in front of the gateways.
service:
  type: ClusterIP
  port: 8080
  annotations: {}

httpRoute:
  enabled: false
  parentRefs: [] # The Gateway's HTTPS listener: [{ name: public, namespace: gateways, sectionName: https }]
  annotations: {}
  requestTimeout: 0s # None, since a stream lasts as long as a game. "" leaves it to the Gateway.

ingress:
  enabled: false
  className: "" # Without it, the cluster's default.
  tlsSecret: "" # Without it, the release's name and -tls.
  annotations: {}

# TLS between the services.
tls:
  enabled: false
  secret: "" # With tls.crt, tls.key and ca.crt. The certificate names each service's Service.
  gateway: false # Whether the gateways speak TLS too, to whatever is in front of them.

# A ConfigMap of PEM files with private authorities, such as a managed database's, to trust beside the public ones.
authoritiesConfigMap: ""

networkPolicy:
  enabled: true
  gatewayFrom: [] # Who may call the gateways. Without it, anyone.
  metricsFrom:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }
  # Besides DNS, wherever they are: PostgreSQL, Redis, Redis over TLS, an OTLP collector and a mail server.
  egressPorts: [5432, 6379, 6380, 4317, 465, 587]
  # For the gateways' probe of the site's address. A policy may see the proxy pod's port and not its Service's.
  probePorts: [443, 8443, 10443]
  extraEgress: [] # More rules, for every service and the backup.

# Both need the Prometheus Operator. The labels are those by which your Prometheus picks them.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

backup:
  enabled: false
  schedule: "17 3 * * *"
  timeZone: Etc/UTC
  keep: 14 # How many backups stay.
  deadlineSeconds: 21600
  image: postgres:17-alpine # With bash, and a pg_dump that is no older than the server.
  resources: { requests: { cpu: 100m, memory: 64Mi }, limits: { memory: 512Mi } }
  existingClaim: "" # Without it, the chart makes one, which outlives the release.
  storage: 20Gi
  storageClass: ""

# One PostgreSQL and one Redis for trying the site out, with no standby or TLS.
trial:
  postgres:
    enabled: false
    image: postgres:17
    resources: { requests: { cpu: 250m, memory: 512Mi }, limits: { memory: 1Gi } }
    storage: 5Gi
    storageClass: ""
  redis:
    enabled: false
    image: redis:7.2
    resources: { requests: { cpu: 50m, memory: 64Mi }, limits: { memory: 256Mi } }
    storage: 1Gi
    storageClass: ""

# Only for scripts/render-manifests: the form of deploy/kubernetes, which has a namespace to itself.
kustomize: false
