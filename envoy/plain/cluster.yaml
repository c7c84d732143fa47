# Add to clusters, with the address of each replica.
name: hushproc
connect_timeout: 5s
typed_extension_protocol_options:
  envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
    "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
    explicit_http_config:
      http2_protocol_options: {}
# Every open event stream holds one request, and the default allows 1,024.
circuit_breakers:
  thresholds:
    - {max_connections: 50000, max_pending_requests: 50000, max_requests: 50000}
# A replica that is stopping fails this check first, so a roll loses no call.
health_checks:
  - grpc_health_check: {}
    interval: 0.5s
    no_traffic_interval: 0.5s
    timeout: 5s
    healthy_threshold: 1
    unhealthy_threshold: 1
common_lb_config:
  healthy_panic_threshold: {value: 1}
load_assignment:
  cluster_name: hushproc
  endpoints:
    - lb_endpoints:
        - endpoint:
            address:
              socket_address: {address: 127.0.0.1, port_value: 9002}
