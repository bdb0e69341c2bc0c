{{- define "turnstone.redis" -}}
args: [redis-server, --appendonly, "yes"]
readinessProbe:
  exec: { command: [redis-cli, ping] }
{{- end }}
{{- if .Values.trial.redis.enabled }}
{{ include "turnstone.trialStore" (dict "root" . "name" "redis" "port" 6379 "data" "/data" "container" (include "turnstone.redis" .)) }}
{{- end }}
