# Only for an Envoy that holds response headers until the first byte, such as the 1.39 of
# Envoy Gateway 1.9. It goes with policy.yaml, never with policy-shadow.yaml.
# The HTTPRoute's first rule must match GET alone, and Envoy Gateway needs
# extensionApis.enableEnvoyPatchPolicy. Events are still guarded.
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: EnvoyPatchPolicy
metadata:
  name: hushproc-silent-streams
  namespace: mcp # the Gateway's
spec:
  targetRef: {group: gateway.networking.k8s.io, kind: Gateway, name: gateway}
  type: JSONPatch
  jsonPatches:
    - type: type.googleapis.com/envoy.config.route.v3.RouteConfiguration
      name: mcp/gateway/http # the Gateway's namespace, name and listener
      operation:
        op: replace
        jsonPath: ..routes[?(@.name =~ '^httproute/mcp/mcp/rule/0/')]
        # ~1 is a slash. The key holds the EnvoyExtensionPolicy's namespace and name.
        path: /typed_per_filter_config/envoy.filters.http.ext_proc~1envoyextensionpolicy~1mcp~1hushproc~1extproc~10
        value:
          "@type": type.googleapis.com/envoy.extensions.filters.http.ext_proc.v3.ExtProcPerRoute
          overrides:
            processing_mode:
              request_header_mode: SEND
              response_header_mode: SKIP
              request_body_mode: FULL_DUPLEX_STREAMED
              response_body_mode: FULL_DUPLEX_STREAMED
              request_trailer_mode: SEND
              response_trailer_mode: SEND
