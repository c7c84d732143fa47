// Package placeholders tests references and restorable tokens through the real
// Envoy, its jwt_authn filter and a real Redis.
package placeholders
