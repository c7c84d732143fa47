# Lets the policy in the namespace mcp name the guard's Service.
apiVersion: gateway.networking.k8s.io/v1beta1
kind: ReferenceGrant
metadata:
  name: hushproc
  namespace: hushproc
spec:
  from:
    - {group: gateway.envoyproxy.io, kind: EnvoyExtensionPolicy, namespace: mcp}
  to:
    - {group: "", kind: Service, name: hushproc}
