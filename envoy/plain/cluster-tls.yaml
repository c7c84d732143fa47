# Merge into cluster.yaml, for a guard with --tls-cert, --tls-key and --tls-client-ca.
transport_socket:
  name: envoy.transport_sockets.tls
  typed_config:
    "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
    sni: hushproc
    common_tls_context:
      alpn_protocols: [h2]
      validation_context:
        trusted_ca: {filename: /etc/envoy/tls/ca.crt}
        match_typed_subject_alt_names:
          - {san_type: DNS, matcher: {exact: hushproc}}
      # Leave this out if the guard has no --tls-client-ca.
      tls_certificates:
        - certificate_chain: {filename: /etc/envoy/tls/tls.crt}
          private_key: {filename: /etc/envoy/tls/tls.key}
