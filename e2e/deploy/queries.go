package deploy

import (
	"encoding/json"
	"testing"

	"go.yaml.in/yaml/v4"
)

// A Query is PromQL from the dashboard or the alerts.
type Query struct {
	// Name is that of its panel or its alert.
	Name string `yaml:"alert"`
	Expr string `yaml:"expr"`
	// Legend and Annotations may name labels.
	Legend      string            `json:"legendFormat" yaml:"-"`
	Annotations map[string]string `yaml:"annotations"`
}

// PanelQueries returns every query of the dashboard's panels.
func PanelQueries(t *testing.T) []Query {
	t.Helper()
	var dashboard struct {
		Panels []struct {
			Title   string
			Targets []Query
		}
	}
	Must(t, json.Unmarshal([]byte(Read(t, "envoy/chart/monitoring/dashboard.json")), &dashboard))
	var queries []Query
	for _, panel := range dashboard.Panels {
		for _, query := range panel.Targets {
			query.Name = panel.Title
			queries = append(queries, query)
		}
	}
	return queries
}

// AlertQueries returns every alert rule.
func AlertQueries(t *testing.T) []Query {
	t.Helper()
	var file struct{ Groups []struct{ Rules []Query } }
	Must(t, yaml.Unmarshal([]byte(Read(t, "envoy/chart/monitoring/alerts.yaml")), &file))
	return file.Groups[0].Rules
}
