# Made by scripts/render-manifests from deploy/helm/turnstone.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: bot
spec:
  replicas: 2
  minReadySeconds: 35 # Every caller knows a new pod before an old one goes.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      app.kubernetes.io/component: bot
  template:
    metadata:
      labels:
        app.kubernetes.io/component: bot
        app.kubernetes.io/name: turnstone
      annotations:
        peer/game: game
        peer/ladder: ladder
        peer/matchmaking: matchmaking
        peer/player: player
        prometheus.io/port: "9090"
        prometheus.io/scrape: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 50 # The sleep, and the process's 10 s to exit.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: turnstone
          image: "turnstone:0.1.0"
          args:
            - serve
            - --services=bot
            - --peer=player=http://$(PLAYER_HOST):8080
            - --peer=game=http://$(GAME_HOST):8080
            - --peer=ladder=http://$(LADDER_HOST):8080
            - --peer=matchmaking=http://$(MATCHMAKING_HOST):8080
          ports:
            - { name: grpc, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: turnstone }
          env:
            - { name: TURNSTONE_CLUSTER_SECRET_FILE, value: /etc/turnstone/secrets/cluster-secret }
            - { name: TURNSTONE_REDIS_URL_FILE, value: /etc/turnstone/secrets/redis-url }
            - { name: PLAYER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/player']" } } }
            - { name: GAME_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/game']" } } }
            - { name: LADDER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/ladder']" } } }
            - { name: MATCHMAKING_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/matchmaking']" } } }
          readinessProbe:
            httpGet: { path: /readyz, port: 9090 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: 9090 }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: { seconds: 35 } # The pod serves until every caller has forgotten it.
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 500m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
      volumes:
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret: { name: "turnstone", items: [{ key: "cluster-secret", path: cluster-secret }] }
              - secret: { name: "turnstone", items: [{ key: "redis-url", path: redis-url }] }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: event
spec:
  replicas: 2
  minReadySeconds: 35 # Every caller knows a new pod before an old one goes.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      app.kubernetes.io/component: event
  template:
    metadata:
      labels:
        app.kubernetes.io/component: event
        app.kubernetes.io/name: turnstone
      annotations:
        peer/player: player
        prometheus.io/port: "9090"
        prometheus.io/scrape: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 50 # The sleep, and the process's 10 s to exit.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: turnstone
          image: "turnstone:0.1.0"
          args:
            - serve
            - --services=event
            - --peer=player=http://$(PLAYER_HOST):8080
          ports:
            - { name: grpc, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: turnstone }
          env:
            - { name: TURNSTONE_CLUSTER_SECRET_FILE, value: /etc/turnstone/secrets/cluster-secret }
            - { name: TURNSTONE_DATABASE_URL_FILE, value: /etc/turnstone/secrets/database-url }
            - { name: TURNSTONE_REDIS_URL_FILE, value: /etc/turnstone/secrets/redis-url }
            - { name: PLAYER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/player']" } } }
          readinessProbe:
            httpGet: { path: /readyz, port: 9090 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: 9090 }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: { seconds: 35 } # The pod serves until every caller has forgotten it.
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 50m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
      volumes:
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret: { name: "turnstone", items: [{ key: "cluster-secret", path: cluster-secret }] }
              - secret: { name: "turnstone", items: [{ key: "database-url", path: database-url }] }
              - secret: { name: "turnstone", items: [{ key: "redis-url", path: redis-url }] }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: game
spec:
  replicas: 2
  minReadySeconds: 35 # Every caller knows a new pod before an old one goes.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      app.kubernetes.io/component: game
  template:
    metadata:
      labels:
        app.kubernetes.io/component: game
        app.kubernetes.io/name: turnstone
      annotations:
        peer/event: event
        peer/ladder: ladder
        peer/matchmaking: matchmaking
        peer/player: player
        peer/tournament: tournament
        prometheus.io/port: "9090"
        prometheus.io/scrape: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 50 # The sleep, and the process's 10 s to exit.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: turnstone
          image: "turnstone:0.1.0"
          args:
            - serve
            - --services=game
            - --peer=player=http://$(PLAYER_HOST):8080
            - --peer=ladder=http://$(LADDER_HOST):8080
            - --peer=matchmaking=http://$(MATCHMAKING_HOST):8080
            - --peer=tournament=http://$(TOURNAMENT_HOST):8080
            - --peer=event=http://$(EVENT_HOST):8080
          ports:
            - { name: grpc, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: turnstone }
          env:
            - { name: TURNSTONE_CLUSTER_SECRET_FILE, value: /etc/turnstone/secrets/cluster-secret }
            - { name: TURNSTONE_DATABASE_URL_FILE, value: /etc/turnstone/secrets/database-url }
            - { name: TURNSTONE_REDIS_URL_FILE, value: /etc/turnstone/secrets/redis-url }
            - { name: PLAYER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/player']" } } }
            - { name: LADDER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/ladder']" } } }
            - { name: MATCHMAKING_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/matchmaking']" } } }
            - { name: TOURNAMENT_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/tournament']" } } }
            - { name: EVENT_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/event']" } } }
          readinessProbe:
            httpGet: { path: /readyz, port: 9090 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: 9090 }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: { seconds: 35 } # The pod serves until every caller has forgotten it.
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 250m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
      volumes:
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret: { name: "turnstone", items: [{ key: "cluster-secret", path: cluster-secret }] }
              - secret: { name: "turnstone", items: [{ key: "database-url", path: database-url }] }
              - secret: { name: "turnstone", items: [{ key: "redis-url", path: redis-url }] }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  replicas: 2
  minReadySeconds: 35 # Every caller knows a new pod before an old one goes.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      app.kubernetes.io/component: gateway
  template:
    metadata:
      labels:
        app.kubernetes.io/component: gateway
        app.kubernetes.io/name: turnstone
      annotations:
        peer/bot: bot
        peer/event: event
        peer/game: game
        peer/ladder: ladder
        peer/matchmaking: matchmaking
        peer/player: player
        peer/tournament: tournament
        prometheus.io/port: "9090"
        prometheus.io/scrape: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 50 # The sleep, and the process's 10 s to exit.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: turnstone
          image: "turnstone:0.1.0"
          args:
            - serve
            - --services=gateway
            - --peer=player=http://$(PLAYER_HOST):8080
            - --peer=game=http://$(GAME_HOST):8080
            - --peer=ladder=http://$(LADDER_HOST):8080
            - --peer=matchmaking=http://$(MATCHMAKING_HOST):8080
            - --peer=tournament=http://$(TOURNAMENT_HOST):8080
            - --peer=bot=http://$(BOT_HOST):8080
            - --peer=event=http://$(EVENT_HOST):8080
          ports:
            - { name: grpc, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: turnstone }
          env:
            - { name: TURNSTONE_CLUSTER_SECRET_FILE, value: /etc/turnstone/secrets/cluster-secret }
            - { name: TURNSTONE_REDIS_URL_FILE, value: /etc/turnstone/secrets/redis-url }
            - { name: PLAYER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/player']" } } }
            - { name: GAME_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/game']" } } }
            - { name: LADDER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/ladder']" } } }
            - { name: MATCHMAKING_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/matchmaking']" } } }
            - { name: TOURNAMENT_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/tournament']" } } }
            - { name: BOT_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/bot']" } } }
            - { name: EVENT_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/event']" } } }
          readinessProbe:
            httpGet: { path: /readyz, port: 9090 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: 9090 }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: { seconds: 35 } # The pod serves until every caller has forgotten it.
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 250m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
      volumes:
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret: { name: "turnstone", items: [{ key: "cluster-secret", path: cluster-secret }] }
              - secret: { name: "turnstone", items: [{ key: "redis-url", path: redis-url }] }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ladder
spec:
  replicas: 2
  minReadySeconds: 35 # Every caller knows a new pod before an old one goes.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      app.kubernetes.io/component: ladder
  template:
    metadata:
      labels:
        app.kubernetes.io/component: ladder
        app.kubernetes.io/name: turnstone
      annotations:
        peer/event: event
        peer/game: game
        peer/matchmaking: matchmaking
        peer/player: player
        peer/tournament: tournament
        prometheus.io/port: "9090"
        prometheus.io/scrape: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 50 # The sleep, and the process's 10 s to exit.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: turnstone
          image: "turnstone:0.1.0"
          args:
            - serve
            - --services=ladder
            - --peer=player=http://$(PLAYER_HOST):8080
            - --peer=game=http://$(GAME_HOST):8080
            - --peer=matchmaking=http://$(MATCHMAKING_HOST):8080
            - --peer=tournament=http://$(TOURNAMENT_HOST):8080
            - --peer=event=http://$(EVENT_HOST):8080
          ports:
            - { name: grpc, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: turnstone }
          env:
            - { name: TURNSTONE_CLUSTER_SECRET_FILE, value: /etc/turnstone/secrets/cluster-secret }
            - { name: TURNSTONE_DATABASE_URL_FILE, value: /etc/turnstone/secrets/database-url }
            - { name: TURNSTONE_REDIS_URL_FILE, value: /etc/turnstone/secrets/redis-url }
            - { name: PLAYER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/player']" } } }
            - { name: GAME_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/game']" } } }
            - { name: MATCHMAKING_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/matchmaking']" } } }
            - { name: TOURNAMENT_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/tournament']" } } }
            - { name: EVENT_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/event']" } } }
          readinessProbe:
            httpGet: { path: /readyz, port: 9090 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: 9090 }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: { seconds: 35 } # The pod serves until every caller has forgotten it.
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 50m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
      volumes:
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret: { name: "turnstone", items: [{ key: "cluster-secret", path: cluster-secret }] }
              - secret: { name: "turnstone", items: [{ key: "database-url", path: database-url }] }
              - secret: { name: "turnstone", items: [{ key: "redis-url", path: redis-url }] }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: matchmaking
spec:
  minReadySeconds: 35 # Every caller knows a new pod before an old one goes.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      app.kubernetes.io/component: matchmaking
  template:
    metadata:
      labels:
        app.kubernetes.io/component: matchmaking
        app.kubernetes.io/name: turnstone
      annotations:
        peer/game: game
        peer/ladder: ladder
        peer/player: player
        prometheus.io/port: "9090"
        prometheus.io/scrape: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 50 # The sleep, and the process's 10 s to exit.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: turnstone
          image: "turnstone:0.1.0"
          args:
            - serve
            - --services=matchmaking
            - --peer=player=http://$(PLAYER_HOST):8080
            - --peer=game=http://$(GAME_HOST):8080
            - --peer=ladder=http://$(LADDER_HOST):8080
          ports:
            - { name: grpc, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: turnstone }
          env:
            - { name: TURNSTONE_CLUSTER_SECRET_FILE, value: /etc/turnstone/secrets/cluster-secret }
            - { name: TURNSTONE_DATABASE_URL_FILE, value: /etc/turnstone/secrets/database-url }
            - { name: TURNSTONE_REDIS_URL_FILE, value: /etc/turnstone/secrets/redis-url }
            - { name: PLAYER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/player']" } } }
            - { name: GAME_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/game']" } } }
            - { name: LADDER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/ladder']" } } }
          readinessProbe:
            httpGet: { path: /readyz, port: 9090 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: 9090 }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: { seconds: 35 } # The pod serves until every caller has forgotten it.
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 200m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
      volumes:
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret: { name: "turnstone", items: [{ key: "cluster-secret", path: cluster-secret }] }
              - secret: { name: "turnstone", items: [{ key: "database-url", path: database-url }] }
              - secret: { name: "turnstone", items: [{ key: "redis-url", path: redis-url }] }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: player
spec:
  replicas: 2
  minReadySeconds: 35 # Every caller knows a new pod before an old one goes.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      app.kubernetes.io/component: player
  template:
    metadata:
      labels:
        app.kubernetes.io/component: player
        app.kubernetes.io/name: turnstone
      annotations:
        peer/event: event
        peer/game: game
        peer/ladder: ladder
        peer/matchmaking: matchmaking
        peer/tournament: tournament
        prometheus.io/port: "9090"
        prometheus.io/scrape: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 50 # The sleep, and the process's 10 s to exit.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: turnstone
          image: "turnstone:0.1.0"
          args:
            - serve
            - --services=player
            - --peer=game=http://$(GAME_HOST):8080
            - --peer=ladder=http://$(LADDER_HOST):8080
            - --peer=matchmaking=http://$(MATCHMAKING_HOST):8080
            - --peer=tournament=http://$(TOURNAMENT_HOST):8080
            - --peer=event=http://$(EVENT_HOST):8080
          ports:
            - { name: grpc, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: turnstone }
          env:
            - { name: TURNSTONE_CLUSTER_SECRET_FILE, value: /etc/turnstone/secrets/cluster-secret }
            - { name: TURNSTONE_DATABASE_URL_FILE, value: /etc/turnstone/secrets/database-url }
            - { name: TURNSTONE_REDIS_URL_FILE, value: /etc/turnstone/secrets/redis-url }
            - { name: GAME_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/game']" } } }
            - { name: LADDER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/ladder']" } } }
            - { name: MATCHMAKING_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/matchmaking']" } } }
            - { name: TOURNAMENT_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/tournament']" } } }
            - { name: EVENT_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/event']" } } }
            - name: TURNSTONE_OIDC_CLIENT_SECRET
              valueFrom:
                secretKeyRef: { name: turnstone, key: oidc-client-secret, optional: true }
            - name: TURNSTONE_SMTP_URL
              valueFrom:
                secretKeyRef: { name: turnstone, key: smtp-url, optional: true }
          readinessProbe:
            httpGet: { path: /readyz, port: 9090 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: 9090 }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: { seconds: 35 } # The pod serves until every caller has forgotten it.
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 250m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
      volumes:
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret: { name: "turnstone", items: [{ key: "cluster-secret", path: cluster-secret }] }
              - secret: { name: "turnstone", items: [{ key: "database-url", path: database-url }] }
              - secret: { name: "turnstone", items: [{ key: "redis-url", path: redis-url }] }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tournament
spec:
  replicas: 2
  minReadySeconds: 35 # Every caller knows a new pod before an old one goes.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      app.kubernetes.io/component: tournament
  template:
    metadata:
      labels:
        app.kubernetes.io/component: tournament
        app.kubernetes.io/name: turnstone
      annotations:
        peer/event: event
        peer/game: game
        peer/ladder: ladder
        peer/player: player
        prometheus.io/port: "9090"
        prometheus.io/scrape: "true"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 50 # The sleep, and the process's 10 s to exit.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: turnstone
          image: "turnstone:0.1.0"
          args:
            - serve
            - --services=tournament
            - --peer=player=http://$(PLAYER_HOST):8080
            - --peer=game=http://$(GAME_HOST):8080
            - --peer=ladder=http://$(LADDER_HOST):8080
            - --peer=event=http://$(EVENT_HOST):8080
          ports:
            - { name: grpc, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: turnstone }
          env:
            - { name: TURNSTONE_CLUSTER_SECRET_FILE, value: /etc/turnstone/secrets/cluster-secret }
            - { name: TURNSTONE_DATABASE_URL_FILE, value: /etc/turnstone/secrets/database-url }
            - { name: TURNSTONE_REDIS_URL_FILE, value: /etc/turnstone/secrets/redis-url }
            - { name: PLAYER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/player']" } } }
            - { name: GAME_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/game']" } } }
            - { name: LADDER_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/ladder']" } } }
            - { name: EVENT_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/event']" } } }
          readinessProbe:
            httpGet: { path: /readyz, port: 9090 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: 9090 }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: { seconds: 35 } # The pod serves until every caller has forgotten it.
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 50m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
      volumes:
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret: { name: "turnstone", items: [{ key: "cluster-secret", path: cluster-secret }] }
              - secret: { name: "turnstone", items: [{ key: "database-url", path: database-url }] }
              - secret: { name: "turnstone", items: [{ key: "redis-url", path: redis-url }] }
