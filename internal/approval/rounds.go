package approval

import (
	"cmp"
	"context"
	"slices"
	"time"
)

const (
	maxRounds = 100
	// defaultRoundTTL serves a tool that has limits but no approval, so no TTL.
	defaultRoundTTL = 10 * time.Minute
)

// A round is leave for a call that was let through to come back once, because
// the server answered it with a question.
type round struct {
	Digest  string    `json:"digest"`
	Expires time.Time `json:"expires"`
}

// AllowRound records that the server answered a call, which was granted or
// charged, with input_required and this requestState.
func (s *Service) AllowRound(ctx context.Context, call Call, requestState string) error {
	digest := s.roundDigest(&call, requestState)
	_, err := update(ctx, s, call.Owner.Pseudonym, func(l *ledger) struct{} {
		// A reply that is delivered twice still earns one round.
		l.takeRound(digest)
		l.Rounds = append(l.Rounds, round{Digest: digest, Expires: l.now.Add(cmp.Or(call.TTL, defaultRoundTTL))})
		l.Rounds = l.Rounds[max(0, len(l.Rounds)-maxRounds):]
		return struct{}{}
	})
	return err
}

// ClaimRound reports whether the call continues one that was let through, and
// so needs no new confirmation or charge. Each round is claimed at most once.
func (s *Service) ClaimRound(ctx context.Context, call Call, requestState string) (bool, error) {
	digest := s.roundDigest(&call, requestState)
	return update(ctx, s, call.Owner.Pseudonym, func(l *ledger) bool { return l.takeRound(digest) })
}

func (s *Service) roundDigest(call *Call, requestState string) string {
	return s.digest("approval round", call, call.Arguments, []byte(requestState))
}

func (l *ledger) takeRound(digest string) bool {
	before := len(l.Rounds)
	l.Rounds = slices.DeleteFunc(l.Rounds, func(r round) bool { return r.Digest == digest })
	return len(l.Rounds) < before
}
