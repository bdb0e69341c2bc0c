{{- with .Values.ingress }}
{{- if .enabled }}
{{- $site := include "turnstone.site" $ }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "turnstone.metadata" (list $ $site) | nindent 2 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ . }}
  {{- end }}
  tls:
    - hosts: [{{ $.Values.host }}]
      secretName: {{ .tlsSecret | default (print $site "-tls") }}
  rules:
    - host: {{ $.Values.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ $site }}
                port: { name: grpc }
{{- end }}
{{- end }}
