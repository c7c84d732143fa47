{{- $proxy := eq .Values.attach.to "proxy" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "hushproc.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "hushproc.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "hushproc.selector" . | nindent 8 }}
        {{- with .Values.podLabels }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      annotations:
        kubectl.kubernetes.io/default-container: hushproc
        {{- if $proxy }}
        # Envoy, unlike the guard, does not reload its file.
        checksum/envoy: {{ include "hushproc.proxy" . | sha256sum | quote }}
        {{- end }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # 5 s of notice and 20 s for open calls.
      terminationGracePeriodSeconds: 30
      securityContext: {{ toJson .Values.podSecurityContext }}
      {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $.Values $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "hushproc.selector" . | nindent 14 }}
      containers:
        - name: hushproc
          image: {{ quote .Values.image }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          args: [serve]
          # Variables and not flags, so that kubectl exec gives them to doctor, stats and suggest too.
          env:
            {{- $env := dict "HUSHPROC_OPS" ":9090" "HUSHPROC_CONFIG" "/etc/hushproc/config/policy.yaml" "HUSHPROC_STOP_NOTICE" "5s" "HUSHPROC_LOG_FORMAT" "json" }}
            {{- $_ := set $env "HUSHPROC_LISTEN" (ternary "unix:/run/hushproc/grpc.sock" ":9002" $proxy) }}
            {{- range list "HUSHPROC_KEYS" "HUSHPROC_ACTIVE_KEY" "HUSHPROC_INDEX_KEY" }}
              {{- $_ := set $env (print . "_FILE") (print "/etc/hushproc/keys/" .) }}
            {{- end }}
            {{- if .Values.redis.url }}{{ $_ := set $env "HUSHPROC_REDIS" .Values.redis.url }}{{ end }}
            {{- if .Values.redis.existingSecret }}{{ $_ := set $env "HUSHPROC_REDIS_FILE" "/etc/hushproc/redis/HUSHPROC_REDIS" }}{{ end }}
            {{- if .Values.lock }}{{ $_ := set $env "HUSHPROC_LOCK" "/etc/hushproc/config/tools.lock" }}{{ end }}
            {{- if .Values.learn }}{{ $_ := set $env "HUSHPROC_LEARN" "true" }}{{ end }}
            {{- if .Values.console.enabled }}{{ $_ := set $env "HUSHPROC_CONSOLE" ":8080" }}{{ end }}
            {{- if .Values.tls.existingSecret }}
              {{- $_ := set $env "HUSHPROC_TLS_CERT" "/etc/hushproc/tls/tls.crt" }}
              {{- $_ := set $env "HUSHPROC_TLS_KEY" "/etc/hushproc/tls/tls.key" }}
            {{- end }}
            {{- if .Values.tls.clientCASecret }}{{ $_ := set $env "HUSHPROC_TLS_CLIENT_CA" "/etc/hushproc/client-ca/ca.crt" }}{{ end }}
            {{- /* A name may stand only once, and the operator's own wins. */}}
            {{- range .Values.env }}{{ $_ := unset $env .name }}{{ end }}
            {{- range $name, $value := $env }}
            - {name: {{ $name }}, value: {{ quote $value }}}
            {{- end }}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: http-ops, containerPort: 9090}
            {{- if not $proxy }}
            - {name: grpc, containerPort: 9002}
            {{- end }}
            {{- if .Values.console.enabled }}
            - {name: http-console, containerPort: 8080}
            {{- end }}
          readinessProbe:
            httpGet: {path: /readyz, port: http-ops}
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http-ops}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          securityContext: {{ toJson .Values.securityContext }}
          {{- $secrets := dict "keys" .Values.keys.existingSecret "redis" .Values.redis.existingSecret "tls" .Values.tls.existingSecret "client-ca" .Values.tls.clientCASecret }}
          # Whole folders, as Kubernetes never updates a subPath.
          volumeMounts:
            - {name: config, mountPath: /etc/hushproc/config, readOnly: true}
            {{- range $name, $secret := $secrets }}
            {{- if $secret }}
            - {name: {{ $name }}, mountPath: /etc/hushproc/{{ $name }}, readOnly: true}
            {{- end }}
            {{- end }}
        {{- if $proxy }}
            - {name: socket, mountPath: /run/hushproc}
        - name: envoy
          image: {{ quote .Values.proxy.image }}
          args: [--config-path, /etc/hushproc/config/envoy.yaml, --concurrency, "2", --disable-hot-restart, --log-level, warn]
          ports:
            - {name: http-mcp, containerPort: 10000}
          readinessProbe:
            tcpSocket: {port: http-mcp}
            periodSeconds: 2
          lifecycle:
            # Envoy ends at once on SIGTERM, so it first waits out the guard's notice and grace.
            preStop:
              sleep: {seconds: 25}
          resources: {{ toJson .Values.proxy.resources }}
          securityContext: {{ toJson .Values.securityContext }}
          volumeMounts:
            - {name: config, mountPath: /etc/hushproc/config, readOnly: true}
            - {name: socket, mountPath: /run/hushproc}
        {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ quote .Release.Name }}}
        {{- range $name, $secret := $secrets }}
        {{- if $secret }}
        - name: {{ $name }}
          secret: {secretName: {{ quote $secret }}, defaultMode: 0440}
        {{- end }}
        {{- end }}
        {{- if $proxy }}
        - name: socket
          emptyDir: {}
        {{- end }}
