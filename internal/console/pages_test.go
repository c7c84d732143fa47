package console

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/audit"
)

func TestPagesNeedASession(t *testing.T) {
	f := newFixture(t)
	id := f.request("Send", `{}`)
	altered := f.session("alice", time.Hour)
	altered.Set("Cookie", altered.Get("Cookie")+"AA")
	for name, header := range map[string]http.Header{
		"nothing":           nil,
		"a bearer token":    bearer(f.token(nil)),
		"an old session":    f.session("alice", -time.Second),
		"an altered cookie": altered,
		"another's keys":    newFixture(t).session("alice", time.Hour),
	} {
		got := f.send("GET /requests/"+id, header, "", http.StatusSeeOther).Header().Get("Location")
		if got != "https://guard.example/login?next=%2Frequests%2F"+id {
			t.Errorf("%s leads to %s", name, got)
		}
		f.send("POST /requests/"+id+"/confirm", header, "csrf="+csrf, http.StatusForbidden)
	}
	f.wantState(id, approval.Pending)
}

func TestAFormMustComeFromItsPageAndItsOwner(t *testing.T) {
	f := newFixture(t)
	id := f.request("Send", `{}`)
	confirm, alice, bob := "POST /requests/"+id+"/confirm", f.session("alice", time.Hour), f.session("bob", time.Hour)
	f.send(confirm, alice, "", http.StatusForbidden)
	f.send(confirm, alice, "csrf=guess", http.StatusForbidden)
	for name, value := range map[string]string{"Sec-Fetch-Site": "same-site", "Origin": "https://other.example"} {
		foreign := alice.Clone()
		foreign.Set(name, value)
		f.send(confirm, foreign, "csrf="+csrf, http.StatusForbidden)
	}
	f.send("GET /requests/"+id+"/confirm?csrf="+csrf, alice, "", http.StatusMethodNotAllowed)
	f.send("GET /requests/"+id, bob, "", http.StatusNotFound)
	f.send(confirm, bob, "csrf="+csrf, http.StatusNotFound)
	f.wantState(id, approval.Pending)

	f.send(confirm, alice, "csrf="+csrf, http.StatusSeeOther)
	f.wantState(id, approval.Confirmed)
}

func TestEveryArgumentIsShownAsText(t *testing.T) {
	f := newFixture(t)
	f.request("Pay <b>Bob</b>", `{"a<i>":"<script>x</script>","to":{"list":["x\u200by",true,null,{},[]],"none":""},"n":1e400}`)
	page := f.send("GET /", f.session("alice", time.Hour), "", http.StatusOK)
	wantText(t, page, "Pay &lt;b&gt;Bob", "a&lt;i&gt;", "&lt;script&gt;x", "x<mark>U&#43;200B</mark>y", "holds invisible",
		">true<", ">null<", ">{}<", ">[]<", ">&#34;&#34;<", ">1e400<")
	if policy := page.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the CSP is %q", policy)
	}
}

func TestReveal(t *testing.T) {
	for text, want := range map[string]string{
		"민수에게 5만 원, café, שלום, 🙂":        "민수에게 5만 원, café, שלום, 🙂",
		"a\u202eb\u2066c\u061c":           "a⟨U+202E⟩b⟨U+2066⟩c⟨U+061C⟩",
		"a\U000e0041\ufe0f\u00ad\ufeff":   "a⟨U+E0041⟩⟨U+FE0F⟩⟨U+00AD⟩⟨U+FEFF⟩",
		"\u3164\u2800\u00a0\u2028\x00":    "⟨U+3164⟩⟨U+2800⟩⟨U+00A0⟩⟨U+2028⟩⟨U+0000⟩",
		" a b\nc ":                        "⟨U+0020⟩a b⟨U+000A⟩c⟨U+0020⟩",
		"a" + strings.Repeat("\u0301", 5): "a" + strings.Repeat("\u0301", 4) + "⟨U+0301⟩",
		"a\xff ":                          "a\xff⟨U+0020⟩",
	} {
		if got := reveal(text).String(); got != want {
			t.Errorf("reveal(%+q) = %+q, want %+q", text, got, want)
		}
	}
	if reveal("two\r\n\tlines\n").suspicious() {
		t.Error("ordinary lines raise the warning")
	}
}

func TestTheConsoleCanLiveUnderAPath(t *testing.T) {
	f := newFixture(t)
	f.policy.Console.URL += "/console"
	alice := f.session("alice", time.Hour)
	f.send("GET /console", alice, "", http.StatusFound)
	for _, prefix := range []string{"/console", ""} {
		wantText(t, f.send("GET "+prefix+"/", alice, "", http.StatusOK), `href="/console/static/console.css"`)
		f.send("GET "+prefix+"/static/console.css", nil, "", http.StatusOK)
	}
	f.send("GET /static/..%2Ftemplates%2Fcard.html", nil, "", http.StatusNotFound)
}

func TestSignIn(t *testing.T) {
	f := newFixture(t)
	// signIn has the provider answer with the changed claims.
	signIn := func(next string, changes claimSet, want int) (session http.Header, location string) {
		t.Helper()
		start := f.send("GET /login?next="+url.QueryEscape(next), nil, "", http.StatusSeeOther)
		asked := must(url.Parse(start.Header().Get("Location"))).Query()
		if changes["nonce"] == nil {
			changes["nonce"] = asked.Get("nonce")
		}
		f.tokenEndpoint = func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprintf(w, `{"access_token":"a","id_token":%q}`, f.token(changes))
		}
		callback := "GET /callback?code=c&state=" + asked.Get("state")
		f.send(callback, nil, "", http.StatusBadRequest)
		f.send(callback+"X", cookiesOf(start), "", http.StatusBadRequest)
		f.send(callback+"&error=access_denied", cookiesOf(start), "", http.StatusForbidden)
		end := f.send(callback, cookiesOf(start), "", want)
		for _, line := range end.Header().Values("Set-Cookie") {
			if c := must(http.ParseSetCookie(line)); !c.Secure || !c.HttpOnly || c.SameSite != http.SameSiteLaxMode || !strings.HasPrefix(c.Name, "__Host-") || len(line) > 4096 {
				t.Errorf("Set-Cookie: %s", line)
			}
		}
		return cookiesOf(end), end.Header().Get("Location")
	}

	signIn("/", claimSet{"nonce": "another"}, http.StatusForbidden)
	signIn("/", claimSet{"aud": "mcp"}, http.StatusForbidden)
	if _, location := signIn("@other.example/", claimSet{}, http.StatusSeeOther); location != "https://guard.example/" {
		t.Errorf("a foreign next led to %s", location)
	}
	manyGroups := append(strings.Fields(strings.Repeat("engineering ", 1000)), "sre")
	session, location := signIn("/dashboard", claimSet{"name": "Alice A.", "groups": manyGroups}, http.StatusSeeOther)
	if location != "https://guard.example/dashboard" {
		t.Errorf("the sign-in led to %s", location)
	}
	wantText(t, f.send("GET /dashboard", session, "", http.StatusOK), "Alice A.")
}

func TestTheDashboardIsForOperators(t *testing.T) {
	f := newFixture(t)
	f.send("GET /dashboard", f.session("alice", time.Hour), "", http.StatusForbidden)
	f.send("GET /dashboard", f.session("olivia", time.Hour), "", http.StatusOK)
	member := f.session("alice", time.Hour, "sre")
	f.send("GET /dashboard", member, "", http.StatusOK)
	f.policy.Console.OperatorGroups = nil
	f.send("GET /dashboard", member, "", http.StatusForbidden)
}

func TestAPanelSumsByHourAndByRow(t *testing.T) {
	first := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	counts := []audit.Count{
		{Hour: first, Series: audit.Series{Kind: audit.Messages, Outcome: audit.Passed}, Count: 99},
		{Hour: first.Add(2 * time.Hour), Series: audit.Series{Kind: audit.Findings, Type: "email", Action: "tokenize", Mode: "shadow"}, Count: 1_234_000},
	}
	for i := range maxPanelRows + 1 {
		counts = append(counts, audit.Count{Hour: first, Series: audit.Series{Kind: audit.Findings, Type: fmt.Sprint("type", i)}, Count: 63})
	}
	p := measures[0].panel(counts, first, 3)
	got := fmt.Sprint(p.Total, p.Rows[0].Cells, p.Rows[0].Shadow, len(p.Rows), p.Rest, p.Bars[0].Height, p.Bars[1].Height, p.Bars[2].Height)
	if want := "1,234,567 [email tokenize] true 8 126 3 0 100"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if refusals := measures[1].panel(counts, first, 3); refusals.Total != 0 {
		t.Errorf("%v refusals among passed messages", refusals.Total)
	}
}
