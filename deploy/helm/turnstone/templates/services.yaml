{{- range $service, $_ := .Values.services }}
{{- $part := list $ $service }}
---
apiVersion: v1
kind: Service
metadata: {{- include "turnstone.partMetadata" $part | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "turnstone.selector" $part | nindent 4 }}
  ports:
    - { name: grpc, port: 8080, targetPort: grpc }
    - { name: metrics, port: 9090, targetPort: metrics }
{{- end }}
---
# The site's address, for a route, an Ingress or a port-forward.
apiVersion: v1
kind: Service
metadata:
  {{- include "turnstone.metadata" (list . (include "turnstone.site" .)) | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- if ne .Values.service.type "ClusterIP" }}
  type: {{ .Values.service.type }}
  externalTrafficPolicy: Local # Keeps the players' addresses, by which they are limited.
  {{- end }}
  selector: {{- include "turnstone.selector" (list . "gateway") | nindent 4 }}
  ports:
    - { name: grpc, port: {{ .Values.service.port }}, targetPort: grpc, appProtocol: {{ ternary "https" "kubernetes.io/h2c" .Values.tls.gateway }} }
