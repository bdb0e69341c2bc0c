{{- define "turnstone.postgres" -}}
args: [-c, max_connections=200]
env:
  - { name: POSTGRES_USER, value: turnstone }
  - { name: PGDATA, value: /var/lib/postgresql/data/turnstone }
  - { name: POSTGRES_PASSWORD_FILE, value: /etc/turnstone/secrets/postgres-password }
readinessProbe:
  exec: { command: [pg_isready, --host=127.0.0.1, --username=turnstone] }
{{- end }}
{{- if .Values.trial.postgres.enabled }}
{{ include "turnstone.trialStore" (dict
  "root" . "name" "postgres" "port" 5432 "data" "/var/lib/postgresql/data" "container" (include "turnstone.postgres" .)
  "secrets" (dict "postgres-password" (include "turnstone.secret" (list . .Values.secrets.postgresPassword) | fromYaml))) }}
{{- end }}
