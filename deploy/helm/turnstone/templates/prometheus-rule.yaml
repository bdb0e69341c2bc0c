{{- if .Values.prometheusRule.enabled }}
{{- $job := include "turnstone.job" . }}
{{- $alerts := .Files.Get "files/alerts.yaml" | fromYaml }}
{{- /* Each rule sees only this release's metrics, or a healthy site would hide another's outage. */}}
{{- range $alerts.groups }}
{{- range .rules }}
{{- $braced := regexReplaceAll `(turnstone_[a-z_]+)([^a-z_{]|$)` .expr "${1}{}${2}" }}
{{- $_ := set . "expr" (regexReplaceAll `(turnstone_[a-z_]+)\{` $braced (printf "${1}{job=%q, " $job) | replace ", }" "}") }}
{{- $_ := merge .labels (dict "job" $job "namespace" $.Release.Namespace) }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "turnstone.metadata" (list . (include "turnstone.site" .) .Values.prometheusRule.labels) | nindent 2 }}
spec: {{- toYaml $alerts | nindent 2 }}
{{- end }}
