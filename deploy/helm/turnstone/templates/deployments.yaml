{{- /* A change takes up to 3 s to reach DNS, the caches keep the old answer, and callers ask every 2 s. */}}
{{- $untilKnown := add .Values.dnsCacheSeconds 5 }}
{{- $databases := include "turnstone.databases" . | fromYaml }}
{{- $tls := .Values.tls }}
{{- range $service, $peers := include "turnstone.calls" . | fromYaml }}
{{- $own := get $.Values.services $service }}
{{- $part := list $ $service }}
{{- $servesTls := and $tls.enabled (or $tls.gateway (ne $service "gateway")) }}

{{- $secrets := dict }}
{{- $optional := dict }}
{{- $entries := dict "cluster-secret" $.Values.secrets.clusterSecret "redis-url" $.Values.secrets.redisUrl }}
{{- if eq $service "player" }}
{{- $entries = merge $entries (dict "smtp-url" $.Values.secrets.smtpUrl "oidc-client-secret" $.Values.secrets.oidcClientSecret) }}
{{- end }}
{{- range $file, $entry := $entries }}
{{- $_ := set (ternary $secrets $optional (dig "enabled" true $entry)) $file (include "turnstone.secret" (list $ $entry) | fromYaml) }}
{{- end }}
{{- with get $databases $service }}{{ $_ := set $secrets "database-url" . }}{{ end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "turnstone.partMetadata" $part | nindent 2 }}
spec:
  {{- if not ($own.autoscaling).enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  minReadySeconds: {{ $untilKnown }} # Every caller knows a new pod before an old one goes.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{- include "turnstone.selector" $part | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "turnstone.selector" $part | fromYaml) (include "turnstone.everyService" $ | fromYaml) $.Values.pods.labels | toYaml | nindent 8 }}
      {{- $annotations := deepCopy $.Values.pods.annotations }}
      {{- if not $.Values.serviceMonitor.enabled }}
      {{- $annotations = merge $annotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "9090") }}
      {{- end }}
      {{- if $.Values.kustomize }}
      {{- /* Kustomize renames a Service only where its name is a whole value. In `env`, it would rename users' too. */}}
      {{- range $peers }}{{ $_ := set $annotations (printf "peer/%s" .) . }}{{ end }}
      {{- else }}
      {{- $_ := set $annotations "checksum/settings" (include "turnstone.settings" $ | sha256sum) }}
      {{- end }}
      annotations: {{- toYaml $annotations | nindent 8 }}
    spec:
      {{- include "turnstone.pod" $ | nindent 6 }}
      terminationGracePeriodSeconds: {{ add $untilKnown 15 }} # The sleep, and the process's 10 s to exit.
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "turnstone.everyService" $ | nindent 14 }}
          matchLabelKeys: [app.kubernetes.io/component]
      containers:
        - name: turnstone
          {{- with $.Values.image }}
          image: "{{ .repository }}{{ if .digest }}@{{ .digest }}{{ else }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}"
          {{- with .pullPolicy }}
          imagePullPolicy: {{ . }}
          {{- end }}
          {{- end }}
          args:
            - serve
            - --services={{ $service }}
            {{- range $peers }}
            {{- $host := ternary (printf "$(%s_HOST)" (upper .)) (include "turnstone.name" (list $ .)) $.Values.kustomize }}
            - --peer={{ . }}={{ ternary "https" "http" $tls.enabled }}://{{ $host }}:8080
            {{- end }}
          ports:
            - { name: grpc, containerPort: 8080 }
            - { name: metrics, containerPort: 9090 }
          envFrom:
            - configMapRef: { name: {{ include "turnstone.site" $ }} }
          env:
            {{- range $file, $_ := $secrets }}
            - { name: TURNSTONE_{{ upper $file | replace "-" "_" }}_FILE, value: /etc/turnstone/secrets/{{ $file }} }
            {{- end }}
            {{- if $.Values.kustomize }}
            {{- range $peers }}
            - { name: {{ upper . }}_HOST, valueFrom: { fieldRef: { fieldPath: "metadata.annotations['peer/{{ . }}']" } } }
            {{- end }}
            {{- /* Here the key's presence turns a feature on, and a file that is named must be there. */}}
            {{- range $file, $secret := $optional }}
            - name: TURNSTONE_{{ upper $file | replace "-" "_" }}
              valueFrom:
                secretKeyRef: { name: {{ $secret.name }}, key: {{ $secret.key }}, optional: true }
            {{- end }}
            {{- end }}
            {{- if $servesTls }}
            - { name: TURNSTONE_TLS_CERT, value: /etc/turnstone/tls/tls.crt }
            - { name: TURNSTONE_TLS_KEY, value: /etc/turnstone/tls/tls.key }
            {{- end }}
            {{- if $tls.enabled }}
            - { name: SSL_CERT_FILE, value: /etc/turnstone/tls/ca.crt }
            {{- end }}
            {{- if or $tls.enabled $.Values.authoritiesConfigMap }}
            {{- /* Either variable takes the place of the public authorities, so their folder is named again. */}}
            - { name: SSL_CERT_DIR, value: "/etc/ssl/certs{{ if $.Values.authoritiesConfigMap }}:/etc/turnstone/authorities{{ end }}" }
            {{- end }}
            {{- range $name, $value := $own.settings }}
            - { name: {{ $name }}, value: {{ include "turnstone.text" $value | replace "$" "$$" | quote }} }
            {{- end }}
          {{- /* The metrics port never speaks TLS. */}}
          readinessProbe:
            httpGet: { path: /readyz, port: 9090 }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: 9090 }
            periodSeconds: 10
            timeoutSeconds: 5
          lifecycle:
            preStop:
              sleep: { seconds: {{ $untilKnown }} } # The pod serves until every caller has forgotten it.
          resources: {{- toYaml $own.resources | nindent 12 }}
          {{- include "turnstone.containerSecurity" $ | nindent 10 }}
          volumeMounts:
            {{- include "turnstone.mounts" $ | nindent 12 }}
            {{- if $tls.enabled }}
            - { name: tls, mountPath: /etc/turnstone/tls, readOnly: true }
            {{- end }}
      volumes:
        {{- include "turnstone.volumes" (list $ $secrets) | nindent 8 }}
        {{- if $tls.enabled }}
        - name: tls
          secret:
            secretName: {{ quote $tls.secret }}
            defaultMode: 288 # 0440
            items:
              - { key: ca.crt, path: ca.crt }
              {{- if $servesTls }}
              - { key: tls.crt, path: tls.crt }
              - { key: tls.key, path: tls.key }
              {{- end }}
        {{- end }}
{{- end }}
