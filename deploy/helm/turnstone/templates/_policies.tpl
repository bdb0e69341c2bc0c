{{/* Where the services and the backup may call, besides other pods of the site. */}}
{{- define "turnstone.egress" -}}
- ports:
    - { port: 53, protocol: UDP }
    - { port: 53 }
    {{- range .Values.networkPolicy.egressPorts }}
    - { port: {{ . }} }
    {{- end }}
{{- with .Values.networkPolicy.extraEgress }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* The start of the policy of a part's pods. Takes (list $ PART). */}}
{{- define "turnstone.policy" -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "turnstone.partMetadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "turnstone.selector" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
{{- end }}
