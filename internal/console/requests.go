package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hushproc/hushproc/internal/approval"
	"github.com/hushproc/hushproc/internal/identity"
)

// A decision is to confirm or to cancel.
type decision func(ctx context.Context, owner identity.Pseudonym, id string) (approval.Request, error)

// A status puts a state into a person's words.
type status struct{ Label, Meaning string }

var statuses = map[approval.State]status{
	approval.Pending:   {"Waiting for you", "Nothing has happened yet. Confirm only if you asked for exactly this."},
	approval.Confirmed: {"Confirmed", "It has not run yet. If your assistant is not waiting, tell it to go ahead. It can run once."},
	approval.Granted:   {"Sent", "You confirmed this, and it was sent to the tool once."},
	approval.Cancelled: {"Cancelled", "You cancelled this. It did not run."},
	approval.Expired:   {"Expired", "Its time ran out. It did not run."},
	approval.Voided:    {"Voided", "The guard's store or keys changed while this was open, so it can no longer run. If you had confirmed it, check whether it ran before you ask again."},
	approval.OverLimit: {"Over the limit", "It would have exceeded your daily limit. It did not run."},
}

// A card is a request as a page shows it.
type card struct {
	frame
	status
	Request *approval.Request
}

func (v *visit) card(request *approval.Request) card {
	return card{frame: v.frame("Request"), status: statuses[request.State], Request: request}
}

// Arguments lays out the call's arguments, which a row of history does without.
func (c card) Arguments() argument { return parseArguments(c.Request.Arguments) }

// CanConfirm reports whether the request waits for its owner.
func (c card) CanConfirm() bool { return c.Request.State == approval.Pending }

// When says how long an open request has left, or how long ago another ended.
func (c card) When() string {
	if c.Request.State.Open() {
		return "expires in " + roughly(time.Until(c.Request.ExpiresAt))
	}
	return roughly(time.Since(c.Request.ChangedAt)) + " ago"
}

func roughly(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "<1 min"
	case d < 90*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0f h", d.Hours())
	default:
		return fmt.Sprintf("%.0f days", d.Hours()/24)
	}
}

type requestsPage struct {
	frame
	Open, History []card
}

type requestPage = card

func (v *visit) showRequests() {
	requests, err := v.Approvals.List(v.r.Context(), v.owner())
	if err != nil {
		v.showStoreDown(err)
		return
	}
	content := requestsPage{frame: v.frame("Requests")}
	for i := range requests {
		if shown := v.card(&requests[i]); shown.Request.State.Open() {
			content.Open = append(content.Open, shown)
		} else {
			content.History = append(content.History, shown)
		}
	}
	render(v, http.StatusOK, "requests.html", content)
}

func (v *visit) showRequest() {
	request, err := v.Approvals.Get(v.r.Context(), v.owner(), v.r.PathValue("id"))
	if err != nil {
		v.showFailure(err)
		return
	}
	render(v, http.StatusOK, "request.html", v.card(&request))
}

func decideByForm(decide decision) func(*visit) {
	return func(v *visit) {
		request, err := decide(v.r.Context(), v.owner(), v.r.PathValue("id"))
		// The page of a finished request says what became of it.
		if err != nil && !errors.Is(err, approval.ErrFinished) {
			v.showFailure(err)
			return
		}
		v.redirect("/requests/" + request.ID)
	}
}

func (v *visit) showFailure(err error) {
	if errors.Is(err, approval.ErrNotFound) {
		v.showNotice(http.StatusNotFound, "No such request", "It is too old, or it belongs to another account than the one you are signed in with.")
		return
	}
	v.showStoreDown(err)
}
