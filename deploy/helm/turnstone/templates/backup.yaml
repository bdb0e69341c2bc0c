{{- with .Values.backup }}
{{- if .enabled }}
{{- $part := list $ "backup" }}
{{- $name := include "turnstone.name" $part }}

{{- /* One dump for each database: `turnstone` for the shared one, and else the name of its first service. */}}
{{- $shared := include "turnstone.secret" (list $ $.Values.secrets.databaseUrl) | fromYaml }}
{{- $databases := dict }}
{{- range $service, $secret := include "turnstone.databases" $ | fromYaml }}
{{- if not (has $secret (values $databases)) }}
{{- $_ := set $databases (ternary "turnstone" $service (deepEqual $secret $shared)) $secret }}
{{- end }}
{{- end }}
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "turnstone.partMetadata" $part | nindent 2 }}
spec:
  schedule: {{ quote .schedule }}
  timeZone: {{ .timeZone }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      activeDeadlineSeconds: {{ int .deadlineSeconds }}
      template:
        metadata:
          labels: {{- merge (include "turnstone.selector" $part | fromYaml) $.Values.pods.labels | toYaml | nindent 12 }}
          {{- with $.Values.pods.annotations }}
          annotations: {{- toYaml . | nindent 12 }}
          {{- end }}
        spec:
          {{- include "turnstone.pod" $ | nindent 10 }}
          restartPolicy: Never
          containers:
            - name: backup
              image: {{ quote .image }}
              command: [bash, /etc/turnstone/backup/backup.sh]
              env:
                - { name: URLS, value: /etc/turnstone/secrets }
                - { name: BACKUPS, value: /backups/{{ include "turnstone.site" $ }} }
                - { name: KEEP, value: "{{ int .keep }}" }
                - { name: SSL_CERT_DIR, value: "/etc/ssl/certs{{ if $.Values.authoritiesConfigMap }}:/etc/turnstone/authorities{{ end }}" }
              resources: {{- toYaml .resources | nindent 16 }}
              {{- include "turnstone.containerSecurity" $ | nindent 14 }}
              volumeMounts:
                {{- include "turnstone.mounts" $ | nindent 16 }}
                - { name: script, mountPath: /etc/turnstone/backup, readOnly: true }
                - { name: backups, mountPath: /backups }
          volumes:
            {{- include "turnstone.volumes" (list $ $databases) | nindent 12 }}
            - name: script
              configMap: { name: {{ $name }} }
            - name: backups
              persistentVolumeClaim: { claimName: {{ .existingClaim | default $name | quote }} }
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "turnstone.partMetadata" $part | nindent 2 }}
data:
  backup.sh: | {{- $.Files.Get "files/backup.sh" | trim | nindent 4 }}
{{- if not .existingClaim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "turnstone.partMetadata" $part | nindent 2 }}
  {{- if not $.Values.kustomize }}
  annotations: { helm.sh/resource-policy: keep }
  {{- end }}
spec: {{- include "turnstone.claim" . | nindent 2 }}
{{- end }}
{{- if $.Values.networkPolicy.enabled }}
---
{{ include "turnstone.policy" $part }}
  egress: {{- include "turnstone.egress" $ | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
