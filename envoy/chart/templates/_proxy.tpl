{{/* The Envoy of attach.to=proxy. */}}
{{- define "hushproc.proxy" -}}
static_resources:
  listeners:
    - name: mcp
      address:
        socket_address: {address: 0.0.0.0, port_value: 10000}
      filter_chains:
        - filters:
            - name: envoy.filters.network.http_connection_manager
              typed_config:
                "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                stat_prefix: mcp
                stream_idle_timeout: 3600s
                route_config:
                  virtual_hosts:
                    - name: mcp
                      domains: ["*"]
                      routes:
                        - name: mcp
                          match: {prefix: /}
                          route: {cluster: mcp, timeout: 0s}
                http_filters:
                  {{- range .Values.proxy.filters }}
                  - {{ toJson . }}
                  {{- end }}
                  - name: envoy.filters.http.ext_proc
                    typed_config:
                      {{- include "hushproc.filter" . | nindent 22 }}
                      grpc_service:
                        envoy_grpc: {cluster_name: hushproc}
                        initial_metadata: {{ include "hushproc.server" . }}
                  - name: envoy.filters.http.router
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
  clusters:
    - name: hushproc
      typed_extension_protocol_options:
        envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
          "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
          explicit_http_config:
            http2_protocol_options: {}
      circuit_breakers: &many_streams
        thresholds:
          - {max_connections: 50000, max_pending_requests: 50000, max_requests: 50000}
      load_assignment:
        cluster_name: hushproc
        endpoints:
          - lb_endpoints:
              - endpoint:
                  address:
                    pipe: {path: /run/hushproc/grpc.sock}
    - name: mcp
      type: STRICT_DNS
      dns_lookup_family: V4_PREFERRED
      circuit_breakers: *many_streams
      load_assignment:
        cluster_name: mcp
        endpoints:
          - lb_endpoints:
              - endpoint:
                  address:
                    socket_address: {address: {{ quote .Values.attach.host }}, port_value: {{ int .Values.attach.port }}}
    {{- range .Values.proxy.clusters }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
