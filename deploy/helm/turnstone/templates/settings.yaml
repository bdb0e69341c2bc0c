apiVersion: v1
kind: ConfigMap
metadata: {{- include "turnstone.metadata" (list . (include "turnstone.site" .)) | nindent 2 }}
data: {{- include "turnstone.settings" . | nindent 2 }}
