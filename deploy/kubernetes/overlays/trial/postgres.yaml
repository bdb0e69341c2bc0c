# Made by scripts/render-manifests from deploy/helm/turnstone.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: postgres
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/component: postgres
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: 5432 }]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: turnstone
        - podSelector:
            matchLabels:
              backup-of: turnstone
              app.kubernetes.io/component: backup
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  selector:
    app.kubernetes.io/component: postgres
  ports: [{ port: 5432 }]
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: postgres
spec:
  serviceName: postgres
  selector:
    matchLabels:
      app.kubernetes.io/component: postgres
  template:
    metadata:
      labels:
        app.kubernetes.io/component: postgres
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: postgres
          image: "postgres:17"
          args: [-c, max_connections=200]
          env:
            - { name: POSTGRES_USER, value: turnstone }
            - { name: PGDATA, value: /var/lib/postgresql/data/turnstone }
            - { name: POSTGRES_PASSWORD_FILE, value: /etc/turnstone/secrets/postgres-password }
          readinessProbe:
            exec: { command: [pg_isready, --host=127.0.0.1, --username=turnstone] }
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 250m
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/postgresql/data }
            - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
      volumes:
        - name: secrets
          projected:
            defaultMode: 288 # 0440
            sources:
              - secret: { name: "turnstone", items: [{ key: "postgres-password", path: postgres-password }] }
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 5Gi }
