{{- range $service, $own := .Values.services }}
{{- $part := list $ $service }}
{{- if ($own.autoscaling).enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "turnstone.partMetadata" $part | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ include "turnstone.name" $part }} }
  minReplicas: {{ $own.autoscaling.minReplicas | default $own.replicas }}
  maxReplicas: {{ $own.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $own.autoscaling.cpuPercent | default 70 }} }
    {{- with $own.autoscaling.queueLagSeconds }}
    - type: Pods
      pods:
        metric: { name: turnstone_queue_lag_seconds }
        target: { type: AverageValue, averageValue: {{ quote . }} }
    {{- end }}
{{- end }}
{{- end }}
