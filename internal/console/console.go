// Package console serves the pages on which a person confirms requests and an
// operator reads the counters, and the API through which a host application
// does so for a person.
//
// Pages accept only the session cookie, and the API only a bearer token made
// out to the console. Both are sealed or signed, so any replica serves anyone.
package console

import (
	"embed"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/keyring"
	"github.com/hushproc/hushproc/internal/policy"
	"github.com/hushproc/hushproc/internal/store"
	"github.com/hushproc/hushproc/internal/vault"
)

// No page has a script, and none may be framed under another site's button.
const contentSecurityPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"

//go:embed static
var staticFiles embed.FS

// Options are what the console is made of.
type Options struct {
	// Policy returns the current policy, whose console section may change.
	Policy    func() *policy.Policy
	Keys      *keyring.Holder
	Approvals *approval.Service
	Vault     *vault.Vault
	Counters  store.Tables
	// ClientSecret is empty if the console is a public client of the provider.
	ClientSecret string
	Log          *slog.Logger
}

type console struct {
	Options
	routes    *http.ServeMux
	providers providerCache
}

// New returns the console. It does not contact the OpenID provider until
// somebody signs in or calls the API.
func New(options Options) http.Handler {
	c := &console{Options: options, routes: http.NewServeMux()}
	c.routes.Handle("GET /static/{file}", http.FileServerFS(staticFiles))

	c.handle("GET /login", (*visit).startSignIn)
	c.handle("GET /callback", (*visit).finishSignIn)
	c.handle("GET /signed-out", (*visit).showSignedOut)
	c.handle("GET /{$}", page((*visit).showRequests))
	c.handle("GET /requests/{id}", page((*visit).showRequest))
	c.handle("GET /dashboard", page((*visit).showDashboard))
	c.handle("POST /requests/{id}/confirm", form(decideByForm(c.Approvals.Confirm)))
	c.handle("POST /requests/{id}/cancel", form(decideByForm(c.Approvals.Cancel)))
	c.handle("POST /logout", form((*visit).signOut))

	c.handle("GET /api/v1/requests", api((*visit).listRequests))
	c.handle("POST /api/v1/requests/{id}/confirm", api(decideByAPI(c.Approvals.Confirm)))
	c.handle("POST /api/v1/requests/{id}/cancel", api(decideByAPI(c.Approvals.Cancel)))
	c.handle("POST /api/v1/words", api((*visit).recordWords))
	return c
}

func (c *console) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", contentSecurityPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")

	// A proxy may or may not have removed the path of console.url.
	switch base := basePath(c.Policy().Console.URL); {
	case r.URL.Path == base:
		http.Redirect(w, r, base+"/", http.StatusFound)
	case strings.HasPrefix(r.URL.Path, base+"/"):
		http.StripPrefix(base, c.routes).ServeHTTP(w, r)
	default:
		c.routes.ServeHTTP(w, r)
	}
}

func basePath(consoleURL string) string {
	parsed, err := url.Parse(consoleURL)
	if err != nil {
		return ""
	}
	return parsed.Path
}

// A visit is one HTTP request, under one policy and one key ring.
type visit struct {
	*console
	w      http.ResponseWriter
	r      *http.Request
	policy *policy.Policy
	ring   *keyring.Ring
	// person is nil until the visitor is known.
	person *person
}

func (c *console) handle(pattern string, handler func(*visit)) {
	c.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		v := &visit{console: c, w: w, r: r, policy: c.Policy(), ring: c.Keys.Load()}
		if v.policy.Console.Issuer == "" {
			http.Error(w, "The console is off. Set console.url, console.issuer and console.client_id in the policy.", http.StatusServiceUnavailable)
			return
		}
		handler(v)
	})
}

// redirect goes by console.url, as the cookies belong to its host.
func (v *visit) redirect(path string) {
	http.Redirect(v.w, v.r, v.policy.Console.URL+path, http.StatusSeeOther)
}
