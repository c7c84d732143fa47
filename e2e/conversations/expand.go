package conversations

import (
	"regexp"
	"strings"
	"text/template"

	"github.com/hushproc/hushproc/e2e/demo/servers"
)

var linkPattern = regexp.MustCompile(`(https://|ref:)[^\s<]+`)

// Expand fills in a Go template. Its data is the last result of each tool, as the model saw it, such as
// {{.get_profile.passport}}. Its functions give the demo's private values, such as {{passport}}.
func (s *Session) Expand(text string) (string, error) {
	functions := template.FuncMap{
		"replace":   strings.ReplaceAll,
		"firstLink": linkPattern.FindString,
		"dropLast":  func(n int, text string) string { return text[:len(text)-n] },
	}
	for name, value := range map[string]string{
		"canary":       s.stage.Canary,
		"passport":     servers.Alice.Passport,
		"card":         servers.Card,
		"ssn":          servers.SSN,
		"session":      servers.SessionToken,
		"password":     servers.DatabasePassword,
		"githubToken":  servers.GitHubToken,
		"stripeKey":    servers.StripeKey,
		"privateKey":   servers.PrivateKeyBody,
		"internalLink": servers.Link(servers.InternalDocument),
	} {
		functions[name] = func() string { return value }
	}
	parsed, err := template.New("").Funcs(functions).Option("missingkey=error").Parse(text)
	if err != nil {
		return "", err
	}
	var expanded strings.Builder
	if err := parsed.Execute(&expanded, s.results); err != nil {
		return "", err
	}
	return expanded.String(), nil
}
