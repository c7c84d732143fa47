// Package interop tests the guard between the official TypeScript, Python and
// Go SDKs, and under the official conformance suite. `make interop` installs
// them and runs the tests, which have the build tag interop.
package interop
