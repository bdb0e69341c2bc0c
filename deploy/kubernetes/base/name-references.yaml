# Where else an object is named, so that `namePrefix` and `nameSuffix` reach --peer, the route and the labels. A pod's
# `component` is the name of its Service or CronJob, and its `name` is that of the site's Service.
nameReference:
  - kind: Service
    version: v1
    fieldSpecs:
      - { kind: Deployment, path: spec/template/metadata/annotations/peer\/bot }
      - { kind: Deployment, path: spec/template/metadata/annotations/peer\/event }
      - { kind: Deployment, path: spec/template/metadata/annotations/peer\/game }
      - { kind: Deployment, path: spec/template/metadata/annotations/peer\/ladder }
      - { kind: Deployment, path: spec/template/metadata/annotations/peer\/matchmaking }
      - { kind: Deployment, path: spec/template/metadata/annotations/peer\/player }
      - { kind: Deployment, path: spec/template/metadata/annotations/peer\/tournament }
      - { kind: HTTPRoute, path: spec/rules/backendRefs/name }
      - { kind: Service, path: spec/selector/app.kubernetes.io\/component }
      # Of workloads and disruption budgets.
      - { path: spec/selector/matchLabels/app.kubernetes.io\/component }
      - { path: spec/template/metadata/labels/app.kubernetes.io\/component }
      - { kind: Deployment, path: spec/template/metadata/labels/app.kubernetes.io\/name }
      - { kind: Deployment, path: spec/template/spec/topologySpreadConstraints/labelSelector/matchLabels/app.kubernetes.io\/name }
      - { kind: NetworkPolicy, path: spec/podSelector/matchLabels/app.kubernetes.io\/component }
      - { kind: NetworkPolicy, path: spec/podSelector/matchLabels/app.kubernetes.io\/name }
      - { kind: NetworkPolicy, path: spec/egress/to/podSelector/matchLabels/app.kubernetes.io\/name }
      - { kind: NetworkPolicy, path: spec/ingress/from/podSelector/matchLabels/app.kubernetes.io\/name }
      - { kind: NetworkPolicy, path: spec/ingress/from/podSelector/matchExpressions/values }
      - { kind: CronJob, path: spec/jobTemplate/spec/template/metadata/labels/backup-of }
      - { kind: NetworkPolicy, path: spec/podSelector/matchLabels/backup-of }
      - { kind: NetworkPolicy, path: spec/ingress/from/podSelector/matchLabels/backup-of }
  - kind: CronJob
    fieldSpecs:
      - { kind: CronJob, path: spec/jobTemplate/spec/template/metadata/labels/app.kubernetes.io\/component }
      - { kind: NetworkPolicy, path: spec/podSelector/matchLabels/app.kubernetes.io\/component }
      - { kind: NetworkPolicy, path: spec/ingress/from/podSelector/matchLabels/app.kubernetes.io\/component }
