// Package protocol tests, through the real Envoy, each way in which MCP can
// carry a message: every revision, both transports, and results that arrive
// apart from their calls.
package protocol
