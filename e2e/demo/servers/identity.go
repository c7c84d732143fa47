package servers

import (
	"context"
	"net/http"

	"github.com/coreos/go-oidc/v3/oidc"
)

// identityVerifier checks the guard's signed header, as any MCP server can with an ordinary JWT library.
type identityVerifier struct{ tokens *oidc.IDTokenVerifier }

func newIdentityVerifier(keysURL string) identityVerifier {
	if keysURL == "" {
		return identityVerifier{}
	}
	keys := oidc.NewRemoteKeySet(context.Background(), keysURL)
	// The audience is this server's name in the policy.
	config := &oidc.Config{ClientID: "default", SupportedSigningAlgs: []string{oidc.ES256}}
	return identityVerifier{oidc.NewVerifier("hushproc", keys, config)}
}

// subject returns the person whom the guard vouches for, or "".
func (v identityVerifier) subject(ctx context.Context, header http.Header) string {
	if v.tokens == nil {
		return ""
	}
	token, err := v.tokens.Verify(ctx, header.Get("x-hushproc-identity"))
	if err != nil {
		return ""
	}
	return token.Subject
}
