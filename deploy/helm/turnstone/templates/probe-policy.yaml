{{- $settings := merge (include "turnstone.settings" . | fromYaml) (.Values.services.gateway.settings | default dict) }}
{{- if and .Values.networkPolicy.enabled .Values.networkPolicy.probePorts (or $settings.TURNSTONE_PUBLIC_URL $settings.TURNSTONE_PROBE_URL) }}
# Gateways check that the site answers at its own address.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "turnstone.partMetadata" (list . "gateway-probe") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "turnstone.selector" (list . "gateway") | nindent 6 }}
  policyTypes: [Egress]
  egress:
    - ports:
        {{- range .Values.networkPolicy.probePorts }}
        - { port: {{ . }} }
        {{- end }}
{{- end }}
