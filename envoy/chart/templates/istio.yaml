{{- $attach := .Values.attach }}
{{- if hasPrefix "istio-" $attach.to }}
{{- $gateway := eq $attach.to "istio-gateway" }}
{{- $host := printf "%s.%s.svc.%s" .Release.Name .Release.Namespace .Values.clusterDomain -}}
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata:
  name: {{ quote .Release.Name }}
  namespace: {{ include "hushproc.attachedNamespace" . | quote }}
  labels:
    {{- include "hushproc.labels" . | nindent 4 }}
  annotations:
    envoyfilter.istio.io/referenced-services: {{ .Release.Namespace }}/{{ $host }}
spec:
  {{- if eq $attach.to "istio-waypoint" }}
  targetRefs:
    - {group: gateway.networking.k8s.io, kind: Gateway, name: {{ quote $attach.waypoint }}}
  {{- else }}
  workloadSelector:
    labels: {{ toJson $attach.selector }}
  {{- end }}
  configPatches:
    - applyTo: HTTP_FILTER
      match:
        context: {{ ternary "GATEWAY" "SIDECAR_INBOUND" $gateway }}
        listener:
          {{- with $attach.port }}
          portNumber: {{ int . }}
          {{- end }}
          filterChain:
            filter:
              name: envoy.filters.network.http_connection_manager
              subFilter: {name: envoy.filters.http.router}
      patch:
        operation: INSERT_BEFORE
        value:
          name: {{ quote .Release.Name }}
          {{- if $gateway }}
          disabled: true
          {{- end }}
          typed_config:
            {{- include "hushproc.filter" . | nindent 12 }}
            grpc_service:
              envoy_grpc:
                cluster_name: outbound|9002||{{ $host }}
                authority: {{ $host }}
              {{- if not $gateway }}
              initial_metadata: {{ include "hushproc.server" . }}
              {{- end }}
    {{- range $attach.routes }}
    - applyTo: HTTP_ROUTE
      match:
        context: GATEWAY
        routeConfiguration:
          vhost:
            route: {name: {{ quote . }}}
      patch:
        operation: MERGE
        value:
          typed_per_filter_config:
            {{ quote $.Release.Name }}:
              "@type": type.googleapis.com/envoy.extensions.filters.http.ext_proc.v3.ExtProcPerRoute
              overrides:
                grpc_initial_metadata: {{ include "hushproc.server" $ }}
    {{- end }}
{{- end }}
