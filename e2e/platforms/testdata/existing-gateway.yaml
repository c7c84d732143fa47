# What an operator of Envoy Gateway has before the guard.
apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata: {name: envoy}
spec: {controllerName: gateway.envoyproxy.io/gatewayclass-controller}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: gateway, namespace: mcp}
spec:
  gatewayClassName: envoy
  listeners:
    - {name: http, protocol: HTTP, port: 8888}
---
apiVersion: v1
kind: Service
metadata: {name: mcp, namespace: mcp}
spec:
  ports:
    - {name: http, port: 8000}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: mcp, namespace: mcp}
spec:
  parentRefs: [{name: gateway}]
  rules:
    # The rule for GET alone is the one that silent-streams.yaml patches.
    - matches: [{path: {value: /mcp}, method: GET}]
      backendRefs: [{name: mcp, port: 8000}]
    - matches: [{path: {value: /mcp}}]
      backendRefs: [{name: mcp, port: 8000}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: site, namespace: mcp}
spec:
  parentRefs: [{name: gateway}]
  rules:
    - backendRefs: [{name: mcp, port: 8000}]
---
apiVersion: gateway.envoyproxy.io/v1alpha1
kind: SecurityPolicy
metadata: {name: users, namespace: mcp}
spec:
  targetRefs:
    - {group: gateway.networking.k8s.io, kind: HTTPRoute, name: mcp}
  jwt:
    providers:
      - name: users
        issuer: https://idp.example.com
        localJWKS: {type: Inline, inline: 'JWKS_OF_THE_TEST'}
