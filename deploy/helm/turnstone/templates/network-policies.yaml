{{- if .Values.networkPolicy.enabled }}
{{- $calls := include "turnstone.calls" . | fromYaml }}
{{- if .Values.kustomize }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-by-default
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "turnstone.partMetadata" (list . "every-service") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "turnstone.everyService" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- with .Values.networkPolicy.metricsFrom }}
  ingress:
    - from: {{- toYaml . | nindent 8 }}
      ports: [{ port: 9090 }]
  {{- end }}
  egress:
    - to:
        - podSelector:
            matchLabels: {{- include "turnstone.everyService" . | nindent 14 }}
      ports: [{ port: 8080 }]
    # DNS, the stores, an OTLP collector and a mail server, wherever they are.
    {{- include "turnstone.egress" . | nindent 4 }}
{{- range $service, $_ := $calls }}
{{- $callers := list }}
{{- range $caller, $peers := $calls }}{{ if has $service $peers }}{{ $callers = append $callers (include "turnstone.name" (list $ $caller)) }}{{ end }}{{ end }}
---
{{ include "turnstone.policy" (list $ $service) }}
  ingress:
    - ports: [{ port: 8080 }]
      {{- if $callers }}
      from:
        - podSelector:
            matchLabels: {{- include "turnstone.everyService" $ | nindent 14 }}
            matchExpressions:
              - { key: app.kubernetes.io/component, operator: In, values: [{{ join ", " $callers }}] }
      {{- else if $.Values.networkPolicy.gatewayFrom }}
      from: {{- toYaml $.Values.networkPolicy.gatewayFrom | nindent 8 }}
      {{- end }}
  {{- if eq $service "player" }}
  egress:
    - ports: [{ port: 443 }] # Web Push, and an OpenID Connect provider.
  {{- else if eq $service "event" }}
  egress:
    - ports: [{ port: 80 }, { port: 443 }] # Webhooks.
  {{- end }}
{{- end }}
{{- end }}
