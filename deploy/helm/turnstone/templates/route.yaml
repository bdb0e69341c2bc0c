{{- with .Values.httpRoute }}
{{- if .enabled }}
# One route carries every protocol, since the Service asks for HTTP/2. A GRPCRoute would carry only gRPC.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "turnstone.metadata" (list $ (include "turnstone.site" $)) | nindent 2 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  parentRefs: {{- toYaml .parentRefs | nindent 4 }}
  hostnames: [{{ $.Values.host }}]
  rules:
    - matches:
        - path: { type: PathPrefix, value: / }
      backendRefs:
        - { name: {{ include "turnstone.site" $ }}, port: {{ $.Values.service.port }} }
      {{- with .requestTimeout }}
      timeouts: { request: {{ . }} }
      {{- end }}
{{- end }}
{{- end }}
