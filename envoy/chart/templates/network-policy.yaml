{{- if .Values.networkPolicy.enabled }}
{{- $attach := .Values.attach }}
{{- $namespace := include "hushproc.attachedNamespace" . }}
{{- $pods := $attach.selector }}
{{- if eq $attach.to "envoy-gateway" }}
  {{- $namespace = "envoy-gateway-system" }}
  {{- $pods = dict "app.kubernetes.io/managed-by" "envoy-gateway" "app.kubernetes.io/component" "proxy" }}
{{- else if eq $attach.to "istio-waypoint" }}
  {{- $pods = dict "gateway.networking.k8s.io/gateway-name" $attach.waypoint }}
{{- end -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "hushproc.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "hushproc.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    {{- if eq $attach.to "proxy" }}
    - ports: [{port: 10000}]
      {{- with .Values.networkPolicy.proxyFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- else }}
    # In an ambient mesh, traffic arrives through the tunnel on 15008.
    - ports: [{port: 9002}{{ if hasPrefix "istio-" $attach.to }}, {port: 15008}{{ end }}]
      {{- with .Values.networkPolicy.grpcFrom }}
      from: {{ toJson . }}
      {{- else }}
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ quote $namespace }}}
          podSelector:
            matchLabels: {{ toJson $pods }}
      {{- end }}
    {{- end }}
    - ports: [{port: 9090}]
      {{- with .Values.networkPolicy.opsFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- if .Values.console.enabled }}
    - ports: [{port: 8080}]
      {{- with .Values.networkPolicy.consoleFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
{{- end }}
