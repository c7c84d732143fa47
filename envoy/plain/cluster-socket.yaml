# Merge into cluster.yaml, for a guard with --listen unix:/run/hushproc/grpc.sock.
load_assignment:
  endpoints:
    - lb_endpoints:
        - endpoint:
            address:
              pipe: {path: /run/hushproc/grpc.sock}
