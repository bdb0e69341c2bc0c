{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "turnstone.metadata" (list . (include "turnstone.site" .) .Values.serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: turnstone
      app.kubernetes.io/instance: {{ quote .Release.Name }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval }}
      honorLabels: true # Or the operator's label `service` would displace that of turnstone_service_up.
      relabelings:
        - { action: replace, targetLabel: job, replacement: {{ include "turnstone.job" . | quote }} }
{{- end }}
