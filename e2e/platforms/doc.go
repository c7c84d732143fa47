// Package platforms tests the chart and the recipes on a real Kubernetes API server. Run `make platforms`.
package platforms
