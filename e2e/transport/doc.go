// Package transport tests how traffic crosses the real Envoy. The extproc
// tests drive small processors of their own; the others run the real binary.
package transport
