// Package soak sends many users' traffic through Envoy, two guards and Redis
// under Sentinel, while it breaks each of them. The test makes every fault once;
// `make soak` repeats them for ten minutes.
package soak
