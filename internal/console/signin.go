package console

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const (
	// The cookie is named after its state, so that several tabs can sign in at once.
	signInCookie = "hushproc_signin_"
	signInLife   = 10 * time.Minute
)

// landingPage matches the pages to which a sign-in may lead back.
var landingPage = regexp.MustCompile(`^/(dashboard|requests/[a-z0-9]{1,64})$`)

// A signIn is what the browser keeps for us while it is at the provider.
type signIn struct {
	Nonce    string `json:"nonce"`
	Verifier string `json:"verifier"`
	Next     string `json:"next"`
}

func (v *visit) oauth(provider *oidc.Provider) *oauth2.Config {
	settings, endpoint := &v.policy.Console, provider.Endpoint()
	if v.ClientSecret == "" {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{
		ClientID: settings.ClientID, ClientSecret: v.ClientSecret, Endpoint: endpoint,
		RedirectURL: settings.URL + "/callback", Scopes: settings.Scopes,
	}
}

func (v *visit) startSignIn() {
	provider := v.provider()
	if provider == nil {
		v.showProviderDown()
		return
	}
	state, attempt := rand.Text(), &signIn{Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), Next: "/"}
	if next := v.r.URL.Query().Get("next"); landingPage.MatchString(next) {
		attempt.Next = next
	}
	writeCookie(v, signInCookie+state, attempt, signInLife)
	target := v.oauth(provider).AuthCodeURL(state, oidc.Nonce(attempt.Nonce), oauth2.S256ChallengeOption(attempt.Verifier))
	http.Redirect(v.w, v.r, target, http.StatusSeeOther)
}

func (v *visit) finishSignIn() {
	cookie := signInCookie + v.r.URL.Query().Get("state")
	attempt := readCookie[signIn](v, cookie)
	if attempt == nil {
		v.showNotice(http.StatusBadRequest, "This sign-in has expired", "It took too long, or began in another browser. Please start again.")
		return
	}
	v.sendCookie(cookie, "", -1)
	provider := v.provider()
	if provider == nil {
		v.showProviderDown()
		return
	}
	signedIn, err := v.redeem(provider, attempt)
	if err != nil {
		v.Log.Warn("a sign-in to the console failed", "error", err)
		v.showNotice(http.StatusForbidden, "You could not be signed in", "Try again. If it keeps failing, the guard's log tells its operator why.")
		return
	}
	signedIn.CSRF = rand.Text()
	writeCookie(v, sessionCookie, signedIn, v.policy.Console.SessionTTL)
	v.redirect(attempt.Next)
}

// redeem trades the provider's code for the person. Its errors are safe to log.
func (v *visit) redeem(provider *oidc.Provider, attempt *signIn) (*person, error) {
	query := v.r.URL.Query()
	if query.Has("error") {
		return nil, fmt.Errorf("the provider answered %.40q", query.Get("error"))
	}
	ctx := oidc.ClientContext(v.r.Context(), providerClient)
	tokens, err := v.oauth(provider).Exchange(ctx, query.Get("code"), oauth2.VerifierOption(attempt.Verifier))
	if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
		// Its own message quotes the provider's whole reply.
		return nil, fmt.Errorf("the token endpoint answered %d %.40q", refusal.Response.StatusCode, refusal.ErrorCode)
	}
	if err != nil {
		return nil, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	if raw == "" {
		return nil, errors.New("the provider sent no ID token")
	}
	token, err := v.verify(provider, raw)
	if err != nil {
		return nil, err
	}
	if token.Nonce != attempt.Nonce {
		return nil, errors.New("the ID token belongs to another sign-in")
	}
	return v.personOf(token)
}

func (v *visit) showProviderDown() {
	v.showNotice(http.StatusServiceUnavailable, "Sign-in is not available", "The identity provider cannot be reached. Try again in a moment.")
}
