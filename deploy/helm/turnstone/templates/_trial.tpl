{{/* A trial store. Takes a dict of root, name, port, data (its folder), container (more of its fields) and secrets. */}}
{{- define "turnstone.trialStore" -}}
{{- $own := get .root.Values.trial .name }}
{{- $part := list .root .name -}}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "turnstone.partMetadata" $part | nindent 2 }}
spec:
  serviceName: {{ include "turnstone.name" $part }}
  selector:
    matchLabels: {{- include "turnstone.selector" $part | nindent 6 }}
  template:
    metadata:
      labels: {{- include "turnstone.selector" $part | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      {{- with include "turnstone.pullSecrets" .root }}{{ trim . | nindent 6 }}{{ end }}
      containers:
        - name: {{ .name }}
          image: {{ quote $own.image }}
          {{- .container | nindent 10 }}
          resources: {{- toYaml $own.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: {{ .data }} }
      {{- with .secrets }}
            - { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
      volumes: {{- include "turnstone.secretsVolume" . | nindent 8 }}
      {{- end }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec: {{- include "turnstone.claim" $own | nindent 8 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "turnstone.partMetadata" $part | nindent 2 }}
spec:
  selector: {{- include "turnstone.selector" $part | nindent 4 }}
  ports: [{ port: {{ .port }} }]
{{- if .root.Values.networkPolicy.enabled }}
---
{{ include "turnstone.policy" $part }}
  ingress:
    - ports: [{ port: {{ .port }} }]
      from:
        - podSelector:
            matchLabels: {{- include "turnstone.everyService" .root | nindent 14 }}
        {{- if eq .name "postgres" }}
        - podSelector:
            matchLabels: {{- include "turnstone.selector" (list .root "backup") | nindent 14 }}
        {{- end }}
{{- end }}
{{- end }}
