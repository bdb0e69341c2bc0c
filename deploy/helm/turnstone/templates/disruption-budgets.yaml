{{- range $service, $_ := .Values.services }}
{{- $part := list $ $service }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "turnstone.partMetadata" $part | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "turnstone.selector" $part | nindent 6 }}
{{- end }}
