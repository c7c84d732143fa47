package console

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
)

const maxDisplayName = 64

var providerClient = &http.Client{Timeout: 10 * time.Second}

// A providerCache remembers a discovery that worked. One that failed is tried
// again at the next visit.
type providerCache struct{ atomic.Pointer[discovered] }

type discovered struct {
	*oidc.Provider
	issuer string
}

// provider returns nil, and logs why, if the provider cannot be reached.
func (v *visit) provider() *oidc.Provider {
	issuer := v.policy.Console.Issuer
	if known := v.providers.Load(); known != nil && known.issuer == issuer {
		return known.Provider
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(v.r.Context(), providerClient), issuer)
	if err != nil {
		v.Log.Warn("the console cannot discover console.issuer", "issuer", issuer, "error", err)
		return nil
	}
	v.providers.Store(&discovered{Provider: provider, issuer: issuer})
	return provider
}

// verify checks a token's signature, issuer and expiry, and that the console
// is among its audiences.
func (v *visit) verify(provider *oidc.Provider, token string) (*oidc.IDToken, error) {
	return provider.Verifier(&oidc.Config{ClientID: v.policy.Console.ClientID}).Verify(v.r.Context(), token)
}

func (v *visit) nameClaim() string { return cmp.Or(v.policy.Identity.Claim, "sub") }

type claims map[string]json.RawMessage

// text returns a claim that is a string or a number.
func (c claims) text(name string) string {
	var number json.Number
	var text string
	if json.Unmarshal(c[name], &text) != nil && json.Unmarshal(c[name], &number) == nil {
		return number.String()
	}
	return text
}

// list returns a claim that is a list of strings, or one string.
func (c claims) list(name string) []string {
	var list []string
	if json.Unmarshal(c[name], &list) != nil {
		return []string{c.text(name)}
	}
	return list
}

// personOf returns whom a verified token names. Its errors are safe to show.
func (v *visit) personOf(token *oidc.IDToken) (*person, error) {
	var all claims
	claim := v.nameClaim()
	if token.Claims(&all) != nil || all.text(claim) == "" {
		return nil, fmt.Errorf("the token has no %q claim, which identity.claim asks for", claim)
	}
	if verified := "email_verified"; claim == "email" && (string(all[verified]) == "false" || all.text(verified) == "false") {
		return nil, fmt.Errorf("the provider has not verified the %q claim", claim)
	}
	display := []rune(cmp.Or(all.text("name"), all.text("preferred_username"), all.text("email"), all.text(claim)))
	return &person{
		Name:    all.text(claim),
		Display: string(display[:min(len(display), maxDisplayName)]),
		Groups:  v.operatorGroups(all.list("groups")),
	}, nil
}
