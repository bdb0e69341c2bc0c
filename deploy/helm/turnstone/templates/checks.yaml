{{- /* What the schema cannot say, or cannot say clearly. */}}
{{- $site := include "turnstone.site" . }}
{{- if not (regexMatch "^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$" $site) }}
{{- fail (printf "%q cannot start the names of Services. Give the release, or fullnameOverride, a letter and up to 39 more letters, digits and hyphens." $site) }}
{{- end }}
{{- range $service, $own := .Values.services }}
{{- if ($own.autoscaling).enabled }}
{{- if not $own.autoscaling.maxReplicas }}
{{- fail (printf "services.%s.autoscaling needs maxReplicas" $service) }}
{{- end }}
{{- if gt (int ($own.autoscaling.minReplicas | default $own.replicas)) (int $own.autoscaling.maxReplicas) }}
{{- fail (printf "services.%s.autoscaling has minReplicas above maxReplicas" $service) }}
{{- end }}
{{- if not (($own.resources).requests).cpu }}
{{- fail (printf "services.%s.autoscaling needs resources.requests.cpu, of which it aims at a share" $service) }}
{{- end }}
{{- end }}
{{- end }}
{{- if and (or .Values.httpRoute.enabled .Values.ingress.enabled) (not .Values.host) }}
{{- fail "httpRoute and ingress need host, the site's host name" }}
{{- end }}
{{- if and .Values.httpRoute.enabled (not .Values.httpRoute.parentRefs) }}
{{- fail "httpRoute needs parentRefs, which name your Gateway" }}
{{- end }}
{{- if and .Values.tls.enabled (not .Values.tls.secret) }}
{{- fail "tls needs secret, the name of a Secret with tls.crt, tls.key and ca.crt" }}
{{- end }}
{{- if and .Values.tls.gateway (not .Values.tls.enabled) }}
{{- fail "tls.gateway needs tls.enabled" }}
{{- end }}
{{- if and .Values.prometheusRule.enabled (not .Values.serviceMonitor.enabled) }}
{{- fail "prometheusRule needs serviceMonitor, whose label `job` tells this release's metrics from others" }}
{{- end }}
{{- if and .Values.secrets.smtpUrl.enabled (not (or .Values.host .Values.settings.TURNSTONE_PUBLIC_URL (.Values.services.player.settings).TURNSTONE_PUBLIC_URL)) }}
{{- fail "secrets.smtpUrl needs host or settings.TURNSTONE_PUBLIC_URL, for the links in mail" }}
{{- end }}
{{- range $label, $_ := pick .Values.pods.labels "app.kubernetes.io/name" "app.kubernetes.io/instance" "app.kubernetes.io/component" }}
{{- fail (printf "pods.labels cannot set %s, by which the chart selects its pods" $label) }}
{{- end }}
