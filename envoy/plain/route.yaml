# Merge into each route that leads to an MCP server.
route:
  # The default of 15 s would cut event streams, which can also be silent for long.
  timeout: 0s
  idle_timeout: 3600s
typed_per_filter_config:
  envoy.filters.http.ext_proc:
    "@type": type.googleapis.com/envoy.extensions.filters.http.ext_proc.v3.ExtProcPerRoute
    overrides:
      grpc_initial_metadata:
        # The server's name under `servers` in the policy.
        - {key: x-hushproc-server, value: default}
