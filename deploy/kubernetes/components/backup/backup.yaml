# Made by scripts/render-manifests from deploy/helm/turnstone.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: backup
spec:
  podSelector:
    matchLabels:
      backup-of: turnstone
      app.kubernetes.io/component: backup
  policyTypes: [Ingress, Egress]
  egress:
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
apiVersion: v1
kind: ConfigMap
metadata:
  name: backup
data:
  backup.sh: |
    #!/usr/bin/env bash
    # Dumps the database of each URL file in $URLS into a new folder of $BACKUPS, and keeps the newest $KEEP folders.
    # A folder gets its dated name only once it is whole, and nothing is pruned before that.
    set -euo pipefail
    shopt -s nullglob
    umask 077 # Dumps hold password hashes.
    mkdir -p "$BACKUPS"
    rm -rf "$BACKUPS"/.partial-* # What a killed run left.
    partial=$(mktemp -d "$BACKUPS/.partial-XXXXXX")
    trap 'rm -rf "$partial"' EXIT
    trap 'exit 1' TERM INT
    dump() (
      url=$(<"$1")
      # A process list shows arguments.
      if [[ $url =~ ^([a-z]+://[^:/@]*):([^/@]*)(@.*)$ ]]; then
        url=${BASH_REMATCH[1]}${BASH_REMATCH[3]}
        password=${BASH_REMATCH[2]//\\/%5c}
        printf -v PGPASSWORD %b "${password//%/\\x}"
        export PGPASSWORD
      fi
      # Where the services would use the system's authorities, libpq looks only in the user's home.
      if [[ $url == *sslmode=verify-* ]]; then
        export PGSSLROOTCERT=$partial/authorities.pem
        for folder in ${SSL_CERT_DIR//:/ }; do
          for file in "$folder"/*; do
            if [[ -f $file ]]; then printf '%s\n' "$(<"$file")"; fi
          done
        done >"$PGSSLROOTCERT"
      fi
      PGCONNECT_TIMEOUT=30 pg_dump --no-password --format=custom --file="$2" --dbname="$url"
      pg_restore --file=/dev/null "$2" # Reads it all back.
      rm -f "$partial/authorities.pem"
    )
    for file in "$URLS"/*; do dump "$file" "$partial/${file##*/}.dump"; done
    backup=$BACKUPS/$(date -u +%Y-%m-%dT%H%M%SZ)
    mv -T "$partial" "$backup"
    sync "$BACKUPS"
    echo "Wrote $backup"
    older=()
    for folder in "$BACKUPS"/????-??-??T??????Z; do
      if [[ $folder != "$backup" ]]; then older+=("$folder"); fi
    done
    for ((index = 0; index <= ${#older[@]} - KEEP; index++)); do
      # Renamed first, so that a half-deleted folder never looks whole.
      mv -T "${older[index]}" "$partial"
      rm -r "$partial"
      echo "Deleted ${older[index]}"
    done
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: backup
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 20Gi }
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
spec:
  schedule: "17 3 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      activeDeadlineSeconds: 21600
      template:
        metadata:
          labels:
            app.kubernetes.io/component: backup
            backup-of: turnstone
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
          restartPolicy: Never
          containers:
            - name: backup
              image: "postgres:17-alpine"
              command: [bash, /etc/turnstone/backup/backup.sh]
              env:
                - { name: URLS, value: /etc/turnstone/secrets }
                - { name: BACKUPS, value: /backups/turnstone }
                - { name: KEEP, value: "14" }
                - { name: SSL_CERT_DIR, value: "/etc/ssl/certs" }
              resources:
                limits:
                  memory: 512Mi
                requests:
                  cpu: 100m
                  memory: 64Mi
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
              volumeMounts:
                - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
                - { name: script, mountPath: /etc/turnstone/backup, readOnly: true }
                - { name: backups, mountPath: /backups }
          volumes:
            - name: secrets
              projected:
                defaultMode: 288 # 0440
                sources:
                  - secret: { name: "turnstone", items: [{ key: "database-url", path: turnstone }] }
            - name: script
              configMap: { name: backup }
            - name: backups
              persistentVolumeClaim: { claimName: "backup" }
