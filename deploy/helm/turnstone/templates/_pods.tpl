{{/* The parts of a pod's spec that the services and the backup share. */}}
{{- define "turnstone.pod" -}}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
{{- include "turnstone.pullSecrets" . }}
{{- range $field, $value := pick .Values.pods "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- if $value }}
{{ toYaml (dict $field $value) }}
{{- end }}
{{- end }}
{{- end }}

{{- define "turnstone.pullSecrets" -}}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "turnstone.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{- define "turnstone.mounts" -}}
- { name: secrets, mountPath: /etc/turnstone/secrets, readOnly: true }
{{- if .Values.authoritiesConfigMap }}
- { name: authorities, mountPath: /etc/turnstone/authorities, readOnly: true }
{{- end }}
{{- with .Values.pods.volumeMounts }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* Takes (list $ SECRETS), with what turnstone.secretsVolume takes. */}}
{{- define "turnstone.volumes" -}}
{{- $ := first . -}}
{{ include "turnstone.secretsVolume" (last .) }}
{{- with $.Values.authoritiesConfigMap }}
- name: authorities
  configMap: { name: {{ quote . }} }
{{- end }}
{{- with $.Values.pods.volumes }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* Takes values with `storage` and `storageClass`. */}}
{{- define "turnstone.claim" -}}
accessModes: [ReadWriteOnce]
{{- with .storageClass }}
storageClassName: {{ quote . }}
{{- end }}
resources:
  requests: { storage: {{ .storage }} }
{{- end }}
