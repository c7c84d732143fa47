// Package approvals tests that the model can ask and only a person can decide:
// approvals, limits, the console, identity, provenance, hostile output and canaries.
package approvals
