{{/* Whom each service calls. Both --peer and the network policies follow from it. */}}
{{- define "turnstone.calls" -}}
gateway: [player, game, ladder, matchmaking, tournament, bot, event]
player: [game, ladder, matchmaking, tournament, event]
game: [player, ladder, matchmaking, tournament, event]
ladder: [player, game, matchmaking, tournament, event]
matchmaking: [player, game, ladder]
tournament: [player, game, ladder, event]
bot: [player, game, ladder, matchmaking]
event: [player]
{{- end }}

{{/* The Secret and key of a secret. Takes (list $ ENTRY). */}}
{{- define "turnstone.secret" -}}
{{- $ := first . -}}
name: {{ (last .).name | default $.Values.secrets.name | default (include "turnstone.site" $) | quote }}
key: {{ quote (last .).key }}
{{- end }}

{{/* The Secret and key of the database's URL, for each service that keeps records. */}}
{{- define "turnstone.databases" -}}
{{- range $service, $own := omit .Values.services "gateway" "bot" }}
{{ $service }}:
  {{- include "turnstone.secret" (list $ (merge (dict) ($own.databaseUrl | default dict) $.Values.secrets.databaseUrl)) | nindent 2 }}
{{- end }}
{{- end }}

{{/* The volume `secrets`. Takes a map from a file's name to its Secret and key. */}}
{{- define "turnstone.secretsVolume" -}}
- name: secrets
  projected:
    defaultMode: 288 # 0440
    sources:
      {{- range $file, $secret := . }}
      - secret: { name: {{ quote $secret.name }}, items: [{ key: {{ quote $secret.key }}, path: {{ $file }} }] }
      {{- end }}
{{- end }}

{{/* The variables of every service. */}}
{{- define "turnstone.settings" -}}
{{- $settings := dict "TURNSTONE_LISTEN" "0.0.0.0:8080" "TURNSTONE_METRICS_LISTEN" "0.0.0.0:9090" }}
{{- with .Values.host }}{{ $_ := set $settings "TURNSTONE_PUBLIC_URL" (print "https://" .) }}{{ end }}
{{- range $name, $value := .Values.settings }}{{ $_ := set $settings $name (include "turnstone.text" $value) }}{{ end }}
{{- toYaml $settings }}
{{- end }}

{{/* Helm would print a large number with an exponent. */}}
{{- define "turnstone.text" -}}
{{ if kindIs "string" . }}{{ . }}{{ else }}{{ toJson . }}{{ end }}
{{- end }}
