// Package rollout tests an operator's way from a first trial to enforcement:
// shadow mode, learning, reloads and the doctor, all through a real Envoy.
package rollout
