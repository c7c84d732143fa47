apiVersion: v2
name: hushproc
description: An Envoy external processor that guards MCP traffic in both directions
type: application
version: 0.1.0
kubeVersion: ">=1.30.0-0"
