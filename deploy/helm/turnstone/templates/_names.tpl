{{- define "turnstone.site" -}}
{{ .Values.fullnameOverride | default .Release.Name }}
{{- end }}

{{/* The name of a part's objects. Takes (list $ PART). */}}
{{- define "turnstone.name" -}}
{{- $ := first . -}}
{{ if not $.Values.kustomize }}{{ include "turnstone.site" $ }}-{{ end }}{{ last . }}
{{- end }}

{{/* An object's name and labels. Takes (list $ NAME), and may take more labels after them. */}}
{{- define "turnstone.metadata" -}}
{{- $ := first . -}}
{{- $labels := dict -}}
{{- if not $.Values.kustomize -}}
{{- $labels = dict
  "app.kubernetes.io/name" "turnstone"
  "app.kubernetes.io/instance" $.Release.Name
  "app.kubernetes.io/managed-by" $.Release.Service
  "helm.sh/chart" (printf "%s-%s" $.Chart.Name $.Chart.Version | replace "+" "_") -}}
{{- end -}}
{{- range slice . 2 }}{{ $labels = merge $labels . }}{{ end -}}
name: {{ index . 1 }}
{{- with $labels }}
labels: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* The same for a part. Takes (list $ PART). */}}
{{- define "turnstone.partMetadata" -}}
{{ include "turnstone.metadata" (list (first .) (include "turnstone.name" .)) }}
{{- end }}

{{/*
Selects the pods of all services, and no others. A Kustomize site selects by `name` or `component` alone, so here
and below a release gives both other values than such a site has.
*/}}
{{- define "turnstone.everyService" -}}
{{- if .Values.kustomize -}}
app.kubernetes.io/name: turnstone
{{- else -}}
app.kubernetes.io/name: turnstone-server
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end }}
{{- end }}

{{/* Selects a part's pods. A workload's selector can never change, so neither can this. Takes (list $ PART). */}}
{{- define "turnstone.selector" -}}
{{- $ := first . -}}
{{- $part := last . -}}
{{- if not $.Values.kustomize -}}
app.kubernetes.io/name: turnstone-{{ ternary "server" $part (hasKey $.Values.services $part) }}
app.kubernetes.io/instance: {{ quote $.Release.Name }}
{{ else if eq $part "backup" -}}
{{- /* A site without a CronJob cannot rename the other label, and would admit another site's. */ -}}
backup-of: turnstone
{{ end -}}
app.kubernetes.io/component: {{ include "turnstone.name" . }}
{{- end }}

{{/* The label `job` of this release's metrics. */}}
{{- define "turnstone.job" -}}
{{ .Release.Namespace }}/{{ include "turnstone.site" . }}
{{- end }}
