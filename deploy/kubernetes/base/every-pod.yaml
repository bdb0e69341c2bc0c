# What the Deployments of all services share.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  minReadySeconds: 5 # Callers look a Service's addresses up again before the next old pod goes.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  template:
    metadata:
      labels:
        app.kubernetes.io/name: turnstone
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9090"
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 20
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: turnstone }
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: turnstone
          image: turnstone
          ports:
            - { name: grpc, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: turnstone }
          env:
            - name: TURNSTONE_CLUSTER_SECRET
              valueFrom:
                secretKeyRef: { name: turnstone, key: cluster-secret }
            - name: TURNSTONE_REDIS_URL
              valueFrom:
                secretKeyRef: { name: turnstone, key: redis-url }
          readinessProbe:
            grpc: { port: 8080 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            grpc: { port: 8080, service: liveness }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            # Time for DNS and the Ingress to forget the pod before it stops answering.
            preStop:
              sleep: { seconds: 5 }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
